using Xamine.Probe.Reload;

namespace Xamine.Probe.Wpf.Reload;

internal sealed class ManagedProperty(DependencyObject target, DependencyProperty property) : IManagedProperty
{
    public Type Type => property.PropertyType;

    public object? Value
    {
        get => target.GetValue(property);
        set => target.SetValue(property, value);
    }

    public bool IsSetLocally => Source is { BaseValueSource: BaseValueSource.Local, IsCurrent: false };

    public bool HasExpression => Source is { BaseValueSource: BaseValueSource.Local, IsExpression: true };

    private System.Windows.ValueSource Source => DependencyPropertyHelper.GetValueSource(target, property);

    public void Clear() => target.ClearValue(property);
}
