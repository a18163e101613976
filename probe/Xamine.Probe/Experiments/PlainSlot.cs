namespace Xamine.Probe.Experiments;

/// <summary>
/// A value with no layers. It is restored by writing back the old value, or its source's current one.
/// </summary>
public sealed class PlainSlot(Type type, Func<object?> read, Action<object?> write, Func<object?>? readSource = null)
    : Slot(type)
{
    private Action? _restore;

    public override object? Value => read();

    public override void Apply(object? value)
    {
        var original = read();
        _restore ??= () => write(readSource?.Invoke() ?? original);
        write(value);
    }

    public override void Restore() => _restore?.Invoke();
}
