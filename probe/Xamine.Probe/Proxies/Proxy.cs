using System.ComponentModel;
using System.Reflection;
using Xamine.Probe.Adapters;
using Xamine.Probe.Values;

namespace Xamine.Probe.Proxies;

/// <summary>Puts something into the tree that is not one of the framework's elements, such as a tray icon.</summary>
/// <typeparam name="T">The base type of the framework's elements.</typeparam>
public abstract class Proxy<T> where T : class
{
    private T? _element;

    /// <summary>The element that stands for it. It stays the same, so that its ref stays valid.</summary>
    public T Element => _element ??= CreateElement();

    /// <summary>The class that selectors and outlines name.</summary>
    public abstract Type Type { get; }

    /// <summary>The app's own object, whose properties can be read.</summary>
    public virtual object? Subject => null;

    /// <summary>It is null for a root, and for something that has left the UI.</summary>
    public abstract T? Parent { get; }

    public virtual IEnumerable<T> Children => [];

    /// <summary>The control that this only makes work, as a template part does.</summary>
    public virtual T? Owner => null;

    public virtual string? Name => null;

    public virtual string? Text => null;

    public abstract bool IsHidden { get; }

    public abstract bool IsEnabled { get; }

    /// <summary>The data that a row shows now. It is null for anything but a row.</summary>
    public virtual object? RowItem => null;

    /// <summary>It is null for anything but a list or a menu.</summary>
    public virtual IProxyItems<T>? Items => null;

    protected virtual bool IsTabStop => false;

    public virtual bool HoldsSecret(Secrets secrets) =>
        (Name is { } name && Secrets.Concealed?.Contains(name) == true) || (Text is { } text && secrets.IsTyped(text));

    public virtual void Describe(Node node, bool secret)
    {
        node.Name = Name;
        node.Text = Shown(Text, secret);
        node.Set(State.Hidden, IsHidden);
        node.Set(State.Disabled, !IsEnabled);
        if (Items is { } items)
            node.Extras().ItemCount = (uint)items.Count;
    }

    public ItemsReply ReadItems(ItemsCall request, Secrets secrets, bool secret, Func<T, uint> idOf)
    {
        var items = Items ?? throw Refusal("it has no items");
        var reply = new ItemsReply { Total = (uint)items.Count, Headers = items.Headers };
        var member = request.Path is { } path ? new ItemColumn(path, path) : null;
        if (member is not null && reply.Total > 0 && items.DataAt(0) is { } first)
            reply.Members = MemberPath.MemberNames(first.GetType());
        string Redacted(string text, int column) =>
            secret || secrets.IsTyped(text) || secrets.IsSecret(reply.Headers.ElementAtOrDefault(column))
                ? Protocol.Redacted
                : ValueText.Cut(text);
        for (var index = request.Start; index < reply.Total && reply.Rows.Count < request.Count; index++)
        {
            var at = (int)index;
            reply.Rows.Add(new ItemRow
            {
                Index = index,
                Cells = member is null
                    ? [.. items.TextsAt(at).Select(Redacted)]
                    : [member.Read(items.DataAt(at), secrets, secret)],
                Selected = items.IsSelected(at),
                Container = items.ContainerAt(at) is { } container ? idOf(container) : null,
            });
        }
        return reply;
    }

    /// <summary>Reads the subject's plain properties. They are read-only, because no change could be undone.</summary>
    public List<PropertyFact> ReadProperties(Secrets secrets, IReadOnlyCollection<string>? names, bool secret)
    {
        if (Subject is not { } subject)
            return [];
        var reading = new PropertyReading(secrets, ValueText.Describe, []);
        PropertyFact Read(PropertyInfo property)
        {
            var name = property.Name;
            var type = property.PropertyType;
            var isText = secret && PropertyReading.CarriesText(name, type);
            var fact = reading.Read(name, type, () => ValueOf(property, subject), null, isText);
            var usual = property.GetCustomAttribute<DefaultValueAttribute>()?.Value ?? "";
            fact.Source = property.SetMethod is not { IsPublic: true } ? ValueSource.Direct
                : (fact.Value ?? "") == ValueText.Describe(usual) && !fact.Redacted ? ValueSource.Default
                : ValueSource.Local;
            fact.ReadOnly = true;
            return fact;
        }

        // The properties that a designer hides may have side effects, such as creating a window.
        var shown =
            from property in MemberPath.ReadableProperties(subject.GetType())
            where names?.Contains(property.Name) != false && IsPlain(property.PropertyType)
            where property.Name is "Name" or "Width" or "Height"
                || property.GetCustomAttribute<BrowsableAttribute>()?.Browsable != false
            select property;
        return [.. shown.GroupBy(property => property.Name).Select(same => Read(same.First()))];
    }

    public AccessibilityFact ReadAccessibility(bool secret)
    {
        var node = new Node();
        Describe(node, secret);
        var isFocusable = node.Is(State.Focusable);
        return new AccessibilityFact
        {
            Name = node.More?.Label ?? node.Text,
            IsFocusable = isFocusable,
            IsTabStop = isFocusable && IsTabStop,
        };
    }

    protected static ProbeException Refusal(string why) => new(ErrorCode.UnsupportedAction, why);

    protected static string? Shown(string? text, bool secret) =>
        text is not { Length: > 0 } ? null : secret ? Protocol.Redacted : ValueText.Whole(text);

    protected abstract T CreateElement();

    protected virtual object? ValueOf(PropertyInfo property, object subject) => property.GetValue(subject);

    private static bool IsPlain(Type type) => Type.GetTypeCode(type) != TypeCode.Object;
}
