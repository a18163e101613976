using Xamine.Probe.Reload;

namespace Xamine.Probe.AvaloniaUi.Reload;

/// <summary>An attribute such as <c>Classes.busy</c>. Avalonia binds it through a hidden property.</summary>
internal sealed class ClassProperty(StyledElement target, string name) : IManagedProperty
{
    public Type Type => typeof(bool);

    public object? Value
    {
        get => target.Classes.Contains(name);
        set => target.Classes.Set(name, value is true);
    }

    public bool IsSetLocally => HasExpression || Value is true;

    public bool HasExpression => Internals.ClassProxy(target, name) is not null;

    public void Clear()
    {
        if (Internals.ClassProxy(target, name) is { } proxy)
            new ManagedProperty(target, proxy).Clear();
        Value = false;
    }
}
