using System.Windows.Data;
using Xamine.Probe.Experiments;

namespace Xamine.Probe.Wpf;

/// <summary>
/// Overrides a property with a local value, and remembers the binding, resource or value it replaces.
/// </summary>
internal sealed class PropertySlot(DependencyObject element, DependencyProperty property) : Slot(property.PropertyType)
{
    private Action? _restore;
    private object? _applied;

    public override object? Value => element.GetValue(property);

    public override bool NeedsPrefix =>
        PropertyReader.NameOf(element, property).Contains('.') && !Roles.IsFrameworkType(property.OwnerType);

    public override bool Accepts(object? value) => property.IsValidValue(value);

    public override void Apply(object? value)
    {
        var binding = BindingOperations.GetBindingExpressionBase(element, property);
        if (binding is not null && BindingRecords.ModeOf(binding) == BindingMode.OneWayToSource)
        {
            throw new ProbeException(
                ErrorCode.UnsupportedAction,
                "its binding only writes to the source, and undoing the change would write to it again");
        }
        _restore ??= CreateRestoreAction();
        _applied = value;

        // A two-way binding takes a plain value as input for its source, and gives way only to another binding.
        if (binding is not null)
        {
            BindingOperations.SetBinding(
                element, property, new Binding("[0]") { Source = new[] { value }, Mode = BindingMode.OneTime });
        }
        Write(value);
    }

    public override void Restore() => _restore?.Invoke();

    private Action CreateRestoreAction()
    {
        // User input overlays its source and hides a binding from the local value. Any new value clears it.
        var local = element.ReadLocalValue(property);
        var source = DependencyPropertyHelper.GetValueSource(element, property);
        var current = Value;
        if (source.BaseValueSource == BaseValueSource.Local
            && BindingOperations.GetBindingBase(element, property) is { } binding)
        {
            return () =>
            {
                BindingOperations.SetBinding(element, property, binding);
                if (source.IsCurrent && BindingOperations.GetBindingExpressionBase(element, property) is { } restored
                    && BindingRecords.ModeOf(restored) != BindingMode.TwoWay)
                {
                    element.SetCurrentValue(property, current);
                }
            };
        }

        return () =>
        {
            // A value that the app has set since is kept. User input only overlays ours, which must still go.
            if (!Equals(element.ReadLocalValue(property), _applied)
                && !DependencyPropertyHelper.GetValueSource(element, property).IsCurrent)
            {
                return;
            }
            if (Internals.ResourceKey(local) is { } key)
                Internals.SetResourceReference(element, property, key);
            else
                Write(source.BaseValueSource == BaseValueSource.Local ? local : DependencyProperty.UnsetValue);
            if (source is { IsCurrent: true, IsExpression: false })
                element.SetCurrentValue(property, current);
        };
    }

    private void Write(object? value)
    {
        if (Internals.KeyOf(property) is { } key)
            element.SetValue(key, value);
        else
            element.SetValue(property, value);
    }
}
