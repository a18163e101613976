using System.Globalization;
using System.Windows.Data;
using System.Windows.Markup;

namespace Xamine.Probe.Wpf;

internal static class BoundMembers
{
    public static IEnumerable<BoundMember> Of(DependencyObject element, BindingReader bindings) =>
        from property in Internals.SetProperties(element, onlyExpressions: true)
        let binding = BindingOperations.GetBindingExpression(element, property)
        where binding is { Status: not (BindingStatus.Unattached or BindingStatus.Detached) }
            && !bindings.IsSetByTheme(element, property)
        let member = Describe(element, binding)
        where member is not null
        select member;

    /// <summary>Returns null for a binding that does not end in a member.</summary>
    private static BoundMember? Describe(DependencyObject element, BindingExpression expression)
    {
        var binding = expression.ParentBinding;
        var property = expression.TargetProperty;
        var path = BindingReader.PathOf(binding);
        if (path.Length == 0 || binding.XPath is not null)
            return null;
        var isPlainPath = path.All(c => char.IsLetterOrDigit(c) || c is '_' or '.');
        var culture = binding.ConverterCulture ?? CultureOf(element);
        var converter = binding.Converter;
        object? Convert(object? value, Type type) =>
            converter.Convert(value, type, binding.ConverterParameter, culture);
        var format = property.PropertyType == typeof(string) ? binding.StringFormat : null;
        var member = new BoundMember(PropertyReader.NameOf(element, property), path)
        {
            Root = expression.ResolvedSource is null ? null
                : isPlainPath ? expression.DataItem
                : expression.ResolvedSource,
            Steps = isPlainPath ? MemberPath.StepsOf(path) : [expression.ResolvedSourcePropertyName ?? ""],
            Flow = FlowOf(expression),
            DelayMs = (uint)Math.Max(0, binding.Delay),
            Held = HeldBy(element, property),
            Present = Presenter.Of(format, converter is null ? null : Convert, property.PropertyType, culture),
            Refusal = expression.ValidationError is { } error ? ValueText.OfValidationError(error.ErrorContent) : null,
        };
        if (CanRepeat(expression))
            member.WasLastRead = value => IsSameOrUnknown(member.Present(value), expression, member.Held, culture);
        return member;
    }

    /// <summary>When a source refuses a selection, WPF resets the property but shows the new item.</summary>
    private static object? HeldBy(DependencyObject element, DependencyProperty property)
    {
        if (element is not Selector { SelectedIndex: >= 0 } list || list.SelectedIndex >= list.Items.Count)
            return element.GetValue(property);
        if (property == Selector.SelectedItemProperty)
            return list.Items[list.SelectedIndex];
        var isIndexOutdated = property == Selector.SelectedIndexProperty
            && !Equals(list.Items[list.SelectedIndex], list.SelectedItem);
        return isIndexOutdated ? list.Items.IndexOf(list.SelectedItem) : element.GetValue(property);
    }

    private static CultureInfo CultureOf(DependencyObject element)
    {
        try
        {
            return ((XmlLanguage)element.GetValue(FrameworkElement.LanguageProperty)).GetSpecificCulture();
        }
        catch (InvalidOperationException)
        {
            return CultureInfo.InvariantCulture;
        }
    }

    // A grid commits its row's group when the edit ends. Any other group is the app's to commit.
    private static Flow FlowOf(BindingExpression expression) =>
        BindingRecords.ModeOf(expression) is not (BindingMode.TwoWay or BindingMode.OneWayToSource) ? Flow.OneWay
        : expression.ParentBinding.UpdateSourceTrigger switch
        {
            UpdateSourceTrigger.Explicit => Flow.Deferred,
            UpdateSourceTrigger.Default when expression.BindingGroup is { Owner: not DataGridRow } => Flow.Deferred,
            _ => Flow.Due,
        };

    /// <summary>WPF keeps only the converted value, so the conversion must be safe to do again.</summary>
    private static bool CanRepeat(BindingExpression expression) =>
        expression is
        {
            Status: BindingStatus.Active, IsDirty: false,
            HasValidationError: false, ParentBinding: var binding
        }
        && BindingRecords.ModeOf(expression) is BindingMode.OneWay or BindingMode.TwoWay
        && !Internals.UsesFallback(expression)
        && !binding.IsAsync
        && binding.TargetNullValue == DependencyProperty.UnsetValue
        && (binding.Converter is null or BooleanToVisibilityConverter
            || PureMethods.IsPure(binding.Converter.GetType().GetMethod(nameof(IValueConverter.Convert))));

    /// <summary>A value that a type converter has changed cannot be compared.</summary>
    private static bool IsSameOrUnknown(object? now, BindingExpression expression, object? held, CultureInfo culture)
    {
        var last = Internals.ValueOf(expression);
        if (last is string && now is IConvertible plain and not Enum)
            now = plain.ToString(culture);
        var type = expression.TargetProperty.PropertyType;
        var isComparable = now is null ? !type.IsValueType : type.IsInstanceOfType(now);
        return !isComparable
            || (expression.ParentBinding.Converter is not null && !ValueComparison.IsPlain(now))
            || ValueComparison.AreSame(now, last)
            || ValueComparison.AreSame(now, held);
    }
}
