using Xamine.Probe.Adapters;
using Xamine.Probe.Elements;
using Xamine.Probe.Values;

namespace Xamine.Probe.Experiments;

/// <summary>A change that has passed every check, and has not been made.</summary>
internal sealed class ValidatedChange<T> where T : class
{
    private readonly IAdapter<T> _adapter;
    private readonly Secrets _secrets;
    private readonly T _element;
    private readonly SetCall _call;

    public ValidatedChange(IAdapter<T> adapter, Secrets secrets, T element, SetCall call)
    {
        _adapter = adapter;
        _secrets = secrets;
        Holder = _element = element;
        _call = call;
        Fact = new ChangeFact
        {
            Subject = call.Subject,
            Element = call.Element,
            ElementType = TypeNames.Plain(element.GetType()),
            ElementName = adapter.Tree.NameOf(element),
            Name = call.Name,
            Text = call.Value,
            Position = adapter.NearestSource(element),
        };
        Slot = call.Subject switch
        {
            Subject.Property => Property(),
            Subject.Class => adapter.Editor.ClassSlot(element, call.Name),
            _ => Resource(),
        };
        Fact.NeedsPrefix = Slot.NeedsPrefix;
        Value = call.Value is { } text ? Read(text) : Slot.Absent;
    }

    public ChangeFact Fact { get; }

    /// <summary>The element or dictionary that is changed.</summary>
    public object Holder { get; private set; }

    public Slot Slot { get; }

    public object? Value { get; }

    private Slot Property()
    {
        var fact = _adapter.Properties(_element, [_call.Name]).FirstOrDefault()
            ?? throw new ProbeException(ErrorCode.InvalidArgument, $"it has no property {_call.Name}");
        // The automation id may be what marks the element as a secret.
        if (fact.Redacted
            || (_call.Name.EndsWith("AutomationId", StringComparison.Ordinal) && _adapter.Tree.IsInSecret(_element)))
        {
            throw Redacted();
        }
        if (fact.ReadOnly)
            throw new ProbeException(ErrorCode.PropertyReadOnly, $"{_call.Name} is read-only");
        if (_call.Name is "DataContext" or "Name")
        {
            throw new ProbeException(
                ErrorCode.UnsupportedPropertyType, $"{_call.Name} cannot be restored once it is changed");
        }
        if (_adapter.Editor.PropertySlot(_element, _call.Name) is { } slot)
            return slot;
        var plain = MemberPath.ReadableProperties(_element.GetType()).First(property => property.Name == _call.Name);
        return new PlainSlot(
            plain.PropertyType, () => plain.GetValue(_element), value => plain.SetValue(_element, value));
    }

    /// <summary>Changes an app's resource where it is defined. A theme's is shadowed on the element.</summary>
    private PlainSlot Resource()
    {
        var key = _call.Name;
        if (_secrets.IsSecret(key))
            throw Redacted();
        var defining = _adapter.Inspector.ResourceScopes(_element).FirstOrDefault(each => each.Has(key));
        var scope = defining is { IsStock: false } && !_call.Local ? defining : _adapter.Editor.OwnResources(_element);
        Holder = scope.Entries.Identity;
        Fact.Redefines = scope.Has(key);
        Fact.Definition = Fact.Redefines ? scope.PositionOf(key) : null;
        if (_call.Value is null && !Fact.Redefines)
        {
            throw new ProbeException(
                ErrorCode.InvalidArgument, $"{(_call.Local ? "it" : "the app")} defines no resource {key}");
        }

        Type[] guesses = [typeof(double), _adapter.Editor.Kinds[0].Type, typeof(string)];
        var type = defining?.Entries[key]?.GetType() ?? guesses.First(each => KindOf(each).CanRead(_call.Value ?? ""));
        var slotType = ValueKind.Of(type, _adapter.Editor.Kinds)?.Type ?? type;
        return new PlainSlot(slotType, () => scope.Has(key) ? scope.Entries[key] : Slot.Absent, value =>
        {
            if (value == Slot.Absent)
                scope.Entries.Remove(key);
            else
                scope.Entries[key] = value;
        });
    }

    private object? Read(string text)
    {
        // An object property such as Content takes text, unless that would replace an element or data.
        var kind = KindOf(Slot.Type == typeof(object) && Slot.Value is null or string ? typeof(string) : Slot.Type);
        Fact.TypeName = TypeNames.Display(kind.Type);
        var value = kind.Read(text, Slot.Type);
        if (value is not null && !Slot.Type.IsInstanceOfType(value))
            throw Unsupported(Slot.Type);
        var isInRange = value switch
        {
            double.NaN => _call.Name is "Width" or "Height",
            double number when double.IsInfinity(number) => _call.Name.StartsWith("Max", StringComparison.Ordinal),
            _ => true,
        };
        if (isInRange && Slot.Accepts(value))
            return value;
        throw new ProbeException(
            ErrorCode.TypeConversionFailed, $"'{ValueText.Cut(text, 60)}' is outside the range of {_call.Name}");
    }

    private ValueKind KindOf(Type type) => ValueKind.Of(type, _adapter.Editor.Kinds) ?? throw Unsupported(type);

    private ProbeException Unsupported(Type type)
    {
        var held = TypeNames.Display(type == typeof(object) ? Slot.Value?.GetType() ?? type : type);
        return new(ErrorCode.UnsupportedPropertyType, $"{_call.Name} holds a {held}, which cannot be made from text");
    }

    private ProbeException Redacted() => new(ErrorCode.PropertyRedacted, $"{_call.Name} holds a secret");
}
