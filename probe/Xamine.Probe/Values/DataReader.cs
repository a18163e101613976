using System.Collections;
using System.ComponentModel;
using System.Reflection;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Values;

/// <summary>Reads the app's data within limits. A secret's getter is not run, and an exception fails one row.</summary>
/// <param name="secrets">The names that are secret everywhere.</param>
/// <param name="guarded">The members that secret fields are bound to, whatever they are called.</param>
/// <param name="describe">Formats one of the framework's values.</param>
/// <param name="isFrameworkType">Tells the types whose members are not the app's data.</param>
public sealed class DataReader(
    Secrets secrets, ISet<string> guarded, Func<object, string> describe, Func<Type, bool> isFrameworkType)
{
    private const int MaxRows = 300;
    private const int MaxItems = 10;
    private const int MaxLength = 400;

    /// <summary>Whether a write to the member would go unnoticed by a binding.</summary>
    public static bool IsSilent(object owner, string member) =>
        owner is not (INotifyPropertyChanged or ValueType or string)
        && Member(owner, member) is { SetMethod: { IsPublic: true } setter }
        && !setter.ReturnParameter.GetRequiredCustomModifiers().Any(modifier => modifier.Name == "IsExternalInit")
        && owner.GetType().GetEvent(member + "Changed") is null;

    public string? Text(object? value) =>
        value is null ? null : secrets.Scrub(ValueText.Cut(describe(value), MaxLength));

    /// <summary>The value's text, unless the name or path marks a secret.</summary>
    public string? Text(string name, object? value) =>
        value is not null && IsSecret(name, value.GetType()) ? Protocol.Redacted : Text(value);

    public bool IsSecret(string name, Type type) =>
        secrets.IsSecret(name, type) || (Secrets.CanBeSecret(type) && guarded.Contains(name.Split('.').Last()));

    /// <summary>Reads one member or index of a path. The value is null where the path cannot continue.</summary>
    public DataFact Step(object owner, string step, out object? value)
    {
        var type = Member(owner, step)?.PropertyType ?? typeof(object);
        var fact = Read(step, type, UnlessGuarded(owner, step, () => new MemberPath(step).Read(owner)), out value);
        fact.Silent = !isFrameworkType(Member(owner, step)?.DeclaringType ?? typeof(object)) && IsSilent(owner, step);
        return fact;
    }

    public DataFact Read(string name, Type type, Func<object?> getter, out object? value, string reader = "its getter")
    {
        value = null;
        var fact = new DataFact { Name = name, TypeName = TypeNames.Display(type), Value = Protocol.Redacted };
        if (IsSecret(name, type))
            return fact;
        try
        {
            value = getter();
            fact.Value = Text(value);
            value = value is Pending or Protocol.Redacted ? null : value;
            fact.TypeName = TypeNames.Display(value?.GetType() ?? type);
        }
        catch (Exception exception)
        {
            value = null;
            fact.Value = null;
            fact.Error = secrets.Scrub(exception is MissingMemberException
                ? exception.Message
                : $"{reader} threw {ExceptionFacts.Summary(exception)}");
        }
        return fact;
    }

    /// <summary>Lists a value and its members. It reads level by level, so a limit drops the deepest rows.</summary>
    public List<DataFact> Tree(DataFact root, object? value, uint depth)
    {
        var top = new Row(root, value, null);
        var rows = new List<Row> { top };
        for (var next = 0; next < rows.Count; next++)
        {
            var row = rows[next];
            if (row.Value is null || row.Fact.Depth >= depth || row.RepeatsAnOwner)
                continue;
            try
            {
                AddMembers(row, rows);
            }
            catch (Exception exception)
            {
                row.Fact.Error = secrets.Scrub($"listing it threw {ExceptionFacts.Summary(exception)}");
            }
        }
        return [.. top.InOrder()];
    }

    private static PropertyInfo? Member(object owner, string name) => MemberPath.Find(owner.GetType(), name);

    /// <summary>Replaces the getter of a member that a secret field has been bound to.</summary>
    private Func<object?> UnlessGuarded(object owner, string member, Func<object?> getter) =>
        secrets.IsGuarded(owner, member) ? () => Protocol.Redacted : getter;

    // A sequence that does not know its length may be endless, or a query.
    private static int? CountOf(object value) => (value as ICollection)?.Count
        ?? value.GetType().GetInterfaces().FirstOrDefault(face => face.Name == "IReadOnlyCollection`1")
            ?.GetProperty("Count")?.GetValue(value) as int?;

    private static object? Part(object pair, string name) => new MemberPath(name).Read(pair);

    private bool IsAppType(Type type) =>
        !isFrameworkType(type) && type.Assembly.GetName().Name?.Split('.')[0] is not ("System" or "mscorlib");

    private void AddMembers(Row owner, List<Row> rows)
    {
        void Add(string name, Type type, Func<object?> getter)
        {
            if (rows.Count >= MaxRows)
            {
                owner.Fact.Omitted++;
                return;
            }
            var fact = Read(name, type, getter, out var member);
            fact.Depth = owner.Fact.Depth + 1;
            rows.Add(new Row(fact, member, owner));
        }

        var value = owner.Value!;
        if (ValueText.Scalar(value) is not null || ValueText.IsCommand(value.GetType()))
            return;
        if (CountOf(value) is not { } count)
        {
            var properties = MemberPath.ReadableProperties(value.GetType());
            foreach (var property in properties.Where(property => IsAppType(property.DeclaringType!)))
            {
                Add(property.Name, property.PropertyType,
                    UnlessGuarded(value, property.Name, () => property.GetValue(value)));
            }
            return;
        }

        owner.Fact.Omitted = (uint)Math.Max(0, count - MaxItems);
        var index = 0;
        foreach (var item in ((IEnumerable)value).Cast<object?>().Take(MaxItems))
        {
            // A dictionary's key is the value's name, and may mark it as a secret.
            if (item?.GetType().Name is "KeyValuePair`2" or nameof(DictionaryEntry))
                Add($"[{Text(Part(item, "Key"))}]", typeof(object), () => Part(item, "Value"));
            else
                Add($"[{index++}]", item?.GetType() ?? typeof(object), () => item);
        }
    }

    private sealed class Row
    {
        private readonly List<Row> _members = [];
        private readonly Row? _owner;

        public Row(DataFact fact, object? value, Row? owner)
        {
            Fact = fact;
            Value = value;
            _owner = owner;
            owner?._members.Add(this);
        }

        public DataFact Fact { get; }

        public object? Value { get; }

        public bool RepeatsAnOwner => _owner?.IsOrIsIn(Value) == true;

        public IEnumerable<DataFact> InOrder() =>
            new[] { Fact }.Concat(_members.SelectMany(member => member.InOrder()));

        private bool IsOrIsIn(object? value) => ReferenceEquals(Value, value) || _owner?.IsOrIsIn(value) == true;
    }
}
