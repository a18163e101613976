namespace Xamine.Probe.Experiments;

/// <summary>A value with no layers, so that to write the old one back, or what its source now says, is to restore it.</summary>
public sealed class PlainSlot(Type type, Func<object?> read, Action<object?> write, Func<object?>? readSource = null) : Slot(type)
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
