namespace Xamine.Probe.Experiments;

/// <summary>A value with nothing behind it, so that to write the old one back is to restore it.</summary>
public sealed class PlainSlot(Type type, Func<object?> read, Action<object?> write) : Slot(type)
{
    private Action? _restore;

    public override object? Value => read();

    public override void Apply(object? value)
    {
        var original = read();
        _restore ??= () => write(original);
        write(value);
    }

    public override void Restore() => _restore?.Invoke();
}
