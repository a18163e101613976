using Avalonia.Data;
using Avalonia.Diagnostics;
using Xamine.Probe.Reload;

namespace Xamine.Probe.AvaloniaUi.Reload;

internal sealed class ManagedProperty(AvaloniaObject target, AvaloniaProperty property) : IManagedProperty
{
    public Type Type => property.PropertyType;

    public object? Value
    {
        get => target.GetValue(property);
        set => target.SetValue(property, value);
    }

    /// <summary>A direct property is a field, which does not know who has set it.</summary>
    public bool IsSetLocally => HasExpression || (!property.IsDirect
        && target.GetDiagnostic(property) is { Priority: BindingPriority.LocalValue, IsOverriddenCurrentValue: false });

    public bool HasExpression => Internals.HasLocalBinding(target, property);

    public void Clear()
    {
        ReloadInternals.DisposeLocalBinding(target, property);
        // ClearValue does not reach a direct property.
        target.SetValue(property, AvaloniaProperty.UnsetValue);
    }
}
