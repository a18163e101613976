using System.ComponentModel;
using System.Dynamic;
using System.Windows.Data;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Wpf;

/// <summary>Describes an element's bindings in full.</summary>
internal sealed class BindingRecords(DependencyObject element, BindingReader bindings, DataReader data)
{
    /// <summary>Returns the effective mode, which may be the property's default.</summary>
    public static BindingMode ModeOf(BindingExpressionBase expression)
    {
        var declared = expression.ParentBindingBase;
        if (((declared as Binding)?.Mode ?? (declared as MultiBinding)?.Mode) is { } mode and not BindingMode.Default)
            return mode;
        return MetadataOf(expression)?.BindsTwoWayByDefault == true ? BindingMode.TwoWay : BindingMode.OneWay;
    }

    public List<BindingRecord> Read() =>
    [
        .. from property in Internals.SetProperties(element, onlyExpressions: true)
           let binding = BindingOperations.GetBindingExpressionBase(element, property)
           where binding is not null
           select Record(PropertyReader.NameOf(element, property), binding, binding),
    ];

    private static FrameworkPropertyMetadata? MetadataOf(BindingExpressionBase expression) =>
        expression.Target is { } target
            ? expression.TargetProperty?.GetMetadata(target) as FrameworkPropertyMetadata
            : null;

    private static string? Text(RelativeSource? source) =>
        source?.AncestorType is { } type
            ? $"FindAncestor {type.Name}{(source.AncestorLevel > 1 ? $" {source.AncestorLevel}" : "")}"
            : source?.Mode.ToString();

    private BindingRecord Record(string property, BindingExpressionBase whole, BindingExpressionBase expression)
    {
        var declared = expression.ParentBindingBase;
        var single = declared as Binding;
        var multi = declared as MultiBinding;
        var children = (expression as MultiBindingExpression)?.BindingExpressions
            ?? (expression as PriorityBindingExpression)?.BindingExpressions;
        var trigger = single?.UpdateSourceTrigger ?? multi?.UpdateSourceTrigger ?? UpdateSourceTrigger.Default;
        if (trigger == UpdateSourceTrigger.Default)
            trigger = MetadataOf(whole)?.DefaultUpdateSourceTrigger ?? UpdateSourceTrigger.PropertyChanged;
        var record = new BindingRecord
        {
            Property = property,
            BindingType = children is null ? "Binding" : multi is null ? "PriorityBinding" : "MultiBinding",
            Path = single is null ? null : BindingReader.PathOf(single),
            ElementName = single?.ElementName,
            RelativeSource = Text(single?.RelativeSource),
            Mode = ModeOf(expression).ToString(),
            UpdateSourceTrigger = trigger.ToString(),
            ConverterTypeName = (single?.Converter ?? (object?)multi?.Converter) is { } converter
                ? TypeNames.Display(converter.GetType())
                : null,
            StringFormat = declared.StringFormat,
            FallbackValue = Text(declared.FallbackValue),
            TargetNullValue = Text(declared.TargetNullValue),
            Status = expression.Status switch
            {
                BindingStatus.Active =>
                    expression.HasValidationError ? BindingState.UpdateSourceError : BindingState.Active,
                BindingStatus.PathError => BindingState.PathError,
                BindingStatus.UpdateTargetError => BindingState.UpdateTargetError,
                BindingStatus.UpdateSourceError => BindingState.UpdateSourceError,
                _ => BindingState.Inactive,
            },
            ResolvedValue =
                Text(expression == whole ? element.GetValue(whole.TargetProperty) : Internals.ValueOf(expression)),
            ChildBindings = [.. children?.Select(child => Record(property, whole, child)) ?? []],
        };
        if (expression is BindingExpression part)
        {
            record.Error = bindings.Problem(element, whole, part)?.Message;
            record.SourceType = part.DataItem is { } item ? TypeNames.Display(item.GetType()) : null;
            record.Steps = Walk(part);
        }

        return record;
    }

    private string? Text(object? value) => value == DependencyProperty.UnsetValue ? null : data.Text(value);

    private List<DataFact> Walk(BindingExpression part)
    {
        var binding = part.ParentBinding;
        var start = binding.ElementName is { } name
            ? $"#{name}"
            : Text(binding.RelativeSource) ?? (binding.Source is null ? "DataContext" : "Source");
        List<DataFact> facts = [data.Read(start, typeof(object), () => part.DataItem, out var value)];
        foreach (var step in BindingReader.StepsOf(binding.Path?.Path ?? ""))
        {
            if (value is not { } owner)
                break;
            var parameter = step[0] == '(' && int.TryParse(step.Trim('(', ')'), out var index)
                ? binding.Path?.PathParameters.ElementAtOrDefault(index)
                : null;
            if (parameter is DependencyProperty attached && owner is DependencyObject holder)
            {
                var label = $"({attached.OwnerType.Name}.{attached.Name})";
                facts.Add(data.Read(label, attached.PropertyType, () => holder.GetValue(attached), out value));
                continue;
            }
            if (step != "/" && (step[0] == '(' || owner is IDynamicMetaObjectProvider or ICustomTypeDescriptor))
                break;
            object? CurrentItem() => CollectionViewSource.GetDefaultView(owner)?.CurrentItem;
            facts.Add(step == "/"
                ? data.Read(step, typeof(object), CurrentItem, out value)
                : data.Step(owner, step, out value));
        }

        return facts;
    }
}
