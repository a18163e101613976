using System.Globalization;
using System.Windows.Data;

namespace Xamine.Probe.Wpf;

/// <summary>One test of a trigger, of any of WPF's four kinds.</summary>
internal sealed class TriggerCondition(
    DependencyProperty? property, BindingBase? binding, object? value, string? sourceName)
{
    private string Tested =>
        property?.Name
        ?? (binding is Binding single ? $"{{Binding {BindingReader.PathOf(single)}}}" : binding?.GetType().Name ?? "");

    public static List<TriggerCondition> AllOf(TriggerBase trigger, out SetterBaseCollection? setters)
    {
        setters = (trigger as Trigger)?.Setters ?? (trigger as DataTrigger)?.Setters
            ?? (trigger as MultiTrigger)?.Setters ?? (trigger as MultiDataTrigger)?.Setters;
        var several = (trigger as MultiTrigger)?.Conditions ?? (trigger as MultiDataTrigger)?.Conditions;
        return trigger switch
        {
            Trigger single => [new(single.Property, null, single.Value, single.SourceName)],
            DataTrigger single => [new(null, single.Binding, single.Value, null)],
            _ => [.. several?.Select(Of) ?? []],
        };
    }

    /// <summary>WPF starts the binding only when no later trigger or local value decides the property.</summary>
    public bool IsUntested(FrameworkElement owner, Internals.TriggerStore store) =>
        property is null && Internals.DataTriggerBinding(store, owner, binding) is null;

    public bool Holds(FrameworkElement owner, FrameworkTemplate? template, Internals.TriggerStore store)
    {
        if (IsUntested(owner, store))
            return false;
        var actual = Actual(owner, template, store);
        if (Equals(actual, value))
            return true;
        // A data trigger's value is still the text that the XAML has.
        var comparison = actual is string ? StringComparison.Ordinal : StringComparison.OrdinalIgnoreCase;
        return value is string text && actual is IConvertible plain
            && string.Equals(plain.ToString(CultureInfo.InvariantCulture), text, comparison);
    }

    public ConditionFact Fact(
        FrameworkElement owner, FrameworkTemplate? template, Internals.TriggerStore store, DataReader data)
    {
        var name = property?.Name ?? (binding is Binding single ? BindingReader.PathOf(single) : "");
        var actual = Actual(owner, template, store);
        return new ConditionFact
        {
            Property = sourceName is null ? Tested : $"{sourceName}.{Tested}",
            Value = data.Text(name, value),
            Actual = actual == DependencyProperty.UnsetValue ? null : data.Text(name, actual),
            Holds = Holds(owner, template, store),
            IsUntested = IsUntested(owner, store),
        };
    }

    /// <summary>Returns the failure of the condition's binding, if its path is wrong.</summary>
    public ProblemFact? Problem(FrameworkElement owner, Internals.TriggerStore store, BindingReader bindings)
    {
        if (Internals.DataTriggerBinding(store, owner, binding) is not { } whole)
            return null;
        var problem = BindingReader.PartsOf(whole)
            .Select(part => bindings.Problem(owner, whole, part))
            .FirstOrDefault(each => each?.Kind is ProblemKind.MissingMember or ProblemKind.BindingFailed);
        if (problem is not null)
            problem.Property = nameof(DataTrigger);
        return problem;
    }

    public override string ToString() => $"{Tested}={(value is null ? "null" : ValueText.Describe(value))}";

    private static TriggerCondition Of(Condition condition) =>
        new(condition.Property, condition.Binding, condition.Value, condition.SourceName);

    private object? Actual(FrameworkElement owner, FrameworkTemplate? template, Internals.TriggerStore store)
    {
        if (property is null)
            return Internals.DataTriggerValue(store, owner, binding);
        var source = sourceName is null ? owner : template?.FindName(sourceName, owner) as DependencyObject;
        return source?.GetValue(property);
    }
}
