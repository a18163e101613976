using Avalonia.Data;
using Avalonia.Data.Core;
using Avalonia.Diagnostics;
using Xamine.Probe.Experiments;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Overrides a property at animation priority, which keeps its binding, local value and styles.</summary>
internal sealed class PropertySlot(StyledElement element, AvaloniaProperty property)
    : Slot(property.PropertyType), IObservable<object?>, IDisposable
{
    private IObserver<object?>? _observer;
    private Optional<object?> _value;
    private Action? _restore;

    public override object? Value => element.GetValue(property);

    public override bool NeedsPrefix => property.IsAttached && !Roles.IsFrameworkType(property.OwnerType);

    public override bool Accepts(object? value) =>
        Internals.Accepts(property, value);

    public override void Apply(object? value) => Internals.WithoutWriteBack(element, property, () =>
    {
        _restore ??= property.IsDirect ? WriteBack() : AddLayer();
        _value = new(value);
        if (property.IsDirect)
            element.SetValue(property, value);
        else
            _observer?.OnNext(value);
    });

    public override void Restore() => Internals.WithoutWriteBack(element, property, () => _restore?.Invoke());

    IDisposable IObservable<object?>.Subscribe(IObserver<object?> observer)
    {
        _observer = observer;
        if (_value.HasValue)
            observer.OnNext(_value.Value);
        return this;
    }

    void IDisposable.Dispose() => _observer = null;

    /// <summary>A direct property is a field, and has no layers.</summary>
    private Action WriteBack()
    {
        var original = Value;
        return () =>
        {
            var binding = BindingOperations.GetBindingExpressionBase(element, property) as UntypedBindingExpressionBase;
            if (binding is not null && Internals.ModeOf(binding) != BindingMode.OneWayToSource)
                binding.UpdateTarget();
            else if (Equals(Value, _value.Value))
                element.SetValue(property, original);
        };
    }

    /// <summary>The layer starts empty, so that it can be removed even if a handler throws.</summary>
    private Action AddLayer()
    {
        var before = element.GetDiagnostic(property);
        var layer = element.Bind(property, this, BindingPriority.Animation);
        return () =>
        {
            // Later user input takes the layer's priority, and would outlast it. A new layer clears that.
            var wiper = element.GetDiagnostic(property).IsOverriddenCurrentValue
                ? element.SetValue(property, Value, BindingPriority.Animation)
                : null;
            layer.Dispose();
            wiper?.Dispose();

            // A template's two-way binding copies the value to the layer beneath, and typed text is in no layer.
            var wasEchoed = Equals(Value, _value.Value);
            var binding = BindingOperations.GetBindingExpressionBase(element, property) as UntypedBindingExpressionBase;
            var wanted = Value;
            if (binding is { IsRunning: true })
                wanted = wasEchoed ? binding.GetValueOrDefault() : Value;
            else if (before.IsOverriddenCurrentValue || (wasEchoed && before.Priority == BindingPriority.LocalValue))
                wanted = before.Value;
            if (!Equals(Value, wanted))
                element.SetCurrentValue(property, wanted);
        };
    }
}
