using Avalonia.Data;
using Avalonia.Data.Core;
using Xamine.Probe.Elements;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>
/// Describes an element's bindings in full. Avalonia compiles ElementName and RelativeSource into the first step of the
/// path.
/// </summary>
internal sealed class BindingRecords(StyledElement element, BindingReader bindings, DataReader data)
{
    public List<BindingRecord> Read() =>
    [
        .. from binding in Internals.Bindings(element)
           where BindingReader.KindOf(binding) != BindingKind.DynamicResource
           select Record(PropertyReader.NameOf(element, binding.TargetProperty!), binding),
    ];

    private BindingRecord Record(string property, UntypedBindingExpressionBase binding)
    {
        var steps = Internals.Steps(binding);
        var children = Internals.Children(binding);
        var error = bindings.ErrorText(element, binding);
        var start = steps.FirstOrDefault();
        var isRelative =
            start.Kind is "LogicalAncestorElementNode" or "VisualAncestorElementNode" or "TemplatedParentNode";
        return new BindingRecord
        {
            Property = property,
            BindingType = children is not null ? "MultiBinding"
                : BindingReader.KindOf(binding) == BindingKind.TemplateBinding ? "TemplateBinding"
                : steps.Exists(step => step.Kind == "PropertyAccessorNode") ? "CompiledBinding"
                : "Binding",
            Path = children is null ? BindingReader.PathOf(binding) : null,
            ElementName = start.Kind == "NamedElementNode" ? start.Text.TrimStart('#') : null,
            RelativeSource = isRelative ? start.Text : null,
            Mode = (Internals.ModeOf(binding) ?? BindingMode.OneWay).ToString(),
            UpdateSourceTrigger = Internals.TriggerOf(binding)?.ToString(),
            ConverterTypeName = Internals.ConverterOf(binding) is { } converter
                ? TypeNames.Display(converter.GetType())
                : null,
            StringFormat = Internals.Parts(binding).Format,
            FallbackValue = Text(Internals.FallbackValueOf(binding)),
            TargetNullValue = Text(Internals.TargetNullValueOf(binding)),
            SourceType = steps.Find(step => step.Member is not null).Source is { } source
                ? TypeNames.Display(source.GetType())
                : null,
            Status = binding.ErrorType == BindingErrorType.DataValidationError ? BindingState.UpdateSourceError
                : error is null ? (binding.IsRunning ? BindingState.Active : BindingState.Inactive)
                : bindings.FailureOf(binding) is BindingChainException ? BindingState.PathError
                : BindingState.UpdateTargetError,
            Error = error,
            ResolvedValue = binding.IsRunning ? Text(binding.GetValue()) : null,
            Steps = Walk(steps),
            ChildBindings = children?.ConvertAll(child => Record(property, child)) ?? [],
        };
    }

    private string? Text(object? value) => value == AvaloniaProperty.UnsetValue ? null : data.Text(value);

    private List<DataFact> Walk(List<Internals.PathStep> steps)
    {
        var facts = new List<DataFact>();
        foreach (var step in steps.TakeWhile(step => step.Source is not null))
        {
            var name = step.Kind.EndsWith("DataContextNode", StringComparison.Ordinal)
                ? "DataContext"
                : step.Text.TrimStart('.');
            var held = step.Value == AvaloniaProperty.UnsetValue ? null : step.Value;

            // A step holds the value of the last notification, and a method's step holds a command.
            var holdsCommand = held is System.Windows.Input.ICommand or Delegate;
            facts.Add(step.Member is { } member && !holdsCommand && step.Source is not AvaloniaObject
                ? data.Step(step.Source!, member, out _)
                : data.Read(name.Length > 0 ? name : "!", held?.GetType() ?? typeof(object), () => held, out _));
            if (facts[^1].Value == Protocol.Redacted)
                break;
        }
        return facts;
    }
}
