using Avalonia.Controls.Documents;
using Avalonia.Controls.Shapes;
using Avalonia.Data;
using Avalonia.Data.Core;
using Avalonia.Diagnostics;
using Avalonia.Media.Immutable;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Elements;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Avalonia has nothing to freeze, and its bindings hold their sources weakly.</summary>
internal sealed class Checks(BindingReader bindings) : IChecks<StyledElement>
{
    private static readonly AvaloniaProperty[] Brushes =
    [
        Border.BackgroundProperty, Border.BorderBrushProperty, TextElement.ForegroundProperty,
        Shape.FillProperty, Shape.StrokeProperty,
    ];

    private readonly HashSet<AvaloniaObject> _examinedBrushes = [];

    public void Examine(StyledElement element, List<ProblemFact> found)
    {
        foreach (var binding in Internals.Bindings(element))
        {
            var isResource = BindingReader.KindOf(binding) == BindingKind.DynamicResource;
            if ((isResource ? MissingResource(element, binding) : SilentSource(element, binding)) is { } fact)
                found.Add(fact);
        }
        foreach (var property in Brushes)
        {
            if (element.GetValue(property) is AvaloniaObject brush && _examinedBrushes.Add(brush))
                found.AddRange(MissingResources(element, property, brush));
        }
        found.AddRange(new[] { StaleCommand(element), ControlThemes.Examine(element) }.OfType<ProblemFact>());
        if (element.TemplatedParent is not null)
            return;
        foreach (var property in Brushes)
        {
            // The compiler makes an immutable brush for an inline colour, and a mutable one for a resource.
            if (element.IsSet(property)
                && element.GetDiagnostic(property) is { Priority: BindingPriority.LocalValue, Value: var value }
                && value is ImmutableSolidColorBrush { Color.A: > 0 } brush
                && !Internals.HasLocalBinding(element, property))
            {
                var color = PropertyReader.Describe(brush);
                found.Add(new ProblemFact { Kind = ProblemKind.LocalBrush, Property = property.Name, Message = color });
            }
        }
        if (element is not ItemsControl { ItemsSource: not null, ItemsPanelRoot: { } panel } list)
            return;
        var outgrowsWindow = list.Bounds.Height > TopLevel.GetTopLevel(list)?.Bounds.Height;
        var eager = EagerLists.Examine(
            list.ItemCount, panel.Children.Count, panel.GetType(), panel is VirtualizingPanel, outgrowsWindow);
        if (eager is not null)
            found.Add(eager);
    }

    private static ProblemFact? StaleCommand(StyledElement element) =>
        element is Avalonia.Input.ICommandSource { Command: { } command } source
        && !NodeFacts.IsHidden(element)
        && Internals.LastCanExecute(element) is { } lastAnswer
            ? StaleSources.Examine(command.GetType(), lastAnswer, () => command.CanExecute(source.CommandParameter))
            : null;

    private static ProblemFact? SilentSource(StyledElement element, UntypedBindingExpressionBase binding)
    {
        if (Internals.ModeOf(binding) is not BindingMode.OneWay
            || Internals.Steps(binding).LastOrDefault() is not { Source: { } source, Member: { } member }
            || !DataReader.IsSilent(source, member))
        {
            return null;
        }
        return new ProblemFact
        {
            Kind = ProblemKind.SilentSource,
            Property = PropertyReader.NameOf(element, binding.TargetProperty!),
            Path = binding.Description,
            OwnerType = TypeNames.Display(source.GetType()),
        };
    }

    /// <summary>A brush whose colour is a missing resource is transparent, and Avalonia logs nothing.</summary>
    private static IEnumerable<ProblemFact> MissingResources(
        StyledElement user, AvaloniaProperty property, AvaloniaObject brush)
    {
        var stops = (brush as Avalonia.Media.GradientBrush)?.GradientStops.AsEnumerable<AvaloniaObject>() ?? [];
        return
            from part in stops.Prepend(brush)
            from binding in Internals.Bindings(part)
            where BindingReader.KindOf(binding) == BindingKind.DynamicResource
                && binding.GetValue() == AvaloniaProperty.UnsetValue
            let name = Resources.KeyOf(user, brush)
            let place = Internals.Source(part)
                ?? Resources.ScopesOf(user).FirstOrDefault(scope => name is not null && scope.Has(name))
                    ?.PositionOf(name!)
            // The stock themes use keys that they leave for an app to define.
            where name is not null || place is not null
            let key = binding.Description.Split(' ', 2)[^1]
            select new ProblemFact
            {
                Kind = ProblemKind.MissingResource,
                Property = PropertyReader.NameOf(user, property),
                Path = key,
                Member = key,
                OwnerType = TypeNames.Plain(brush.GetType()),
                OwnerMembers = ResourceScope.Names(Resources.ScopesOf(user)),
                Source = place,
            };
    }

    /// <summary>The stock themes use keys that they leave for an app to define.</summary>
    private ProblemFact? MissingResource(StyledElement element, UntypedBindingExpressionBase binding)
    {
        if (binding.GetValue() != AvaloniaProperty.UnsetValue)
            return null;
        var candidate = new CandidateReader(element, binding.TargetProperty!, bindings)
            .CandidatesOn(element)
            .FirstOrDefault(each => each is { Active: true, ResourceMissing: true });
        if (candidate?.Binding is not { Path: var key })
            return null;
        if (candidate.Position is null
            && (candidate.Source != ValueSource.Local || element.TemplatedParent is not null))
        {
            return null;
        }
        return new ProblemFact
        {
            Kind = ProblemKind.MissingResource,
            Property = PropertyReader.NameOf(element, binding.TargetProperty!),
            Path = key,
            Member = key,
            OwnerMembers = ResourceScope.Names(Resources.ScopesOf(element)),
            Source = candidate.Position,
        };
    }
}
