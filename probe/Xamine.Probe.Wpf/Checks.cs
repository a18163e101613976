using System.ComponentModel;
using System.Windows.Data;
using System.Windows.Input;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Wpf;

internal sealed class Checks(IElementTree<DependencyObject> tree, BindingReader bindings) : IChecks<DependencyObject>
{
    private static readonly Lazy<HashSet<object?>> SystemBrushes = new(() =>
        [.. typeof(SystemColors).GetProperties()
            .Where(property => property.PropertyType == typeof(SolidColorBrush))
            .Select(property => property.GetValue(null))]);

    private static readonly DependencyProperty[] BrushProperties =
    [
        Panel.BackgroundProperty, Border.BorderBrushProperty, TextBlock.BackgroundProperty,
        TextBlock.ForegroundProperty, System.Windows.Shapes.Shape.FillProperty,
        System.Windows.Shapes.Shape.StrokeProperty,
    ];

    private readonly HashSet<Brush> _examinedBrushes = [];
    private readonly Dictionary<object, ILookup<int, KeyValuePair<DependencyProperty, object?>>> _uses = [];

    public void Examine(DependencyObject element, List<ProblemFact> found)
    {
        if (element is not FrameworkElement own || Roles.IsInternal(own))
            return;
        foreach (var property in Internals.SetProperties(own, onlyExpressions: true))
        {
            if (BindingOperations.GetBindingExpressionBase(own, property) is { } binding)
            {
                Add(own, property, BindingReader.PartsOf(binding).Select(SilentSource), found);
                continue;
            }
            var key = Internals.ResourceKey(own.ReadLocalValue(property));
            Add(own, property, [MissingResource(own, property, key)], found);
        }

        foreach (var property in BrushProperties)
        {
            if (own.GetValue(property) is Brush { IsFrozen: false } brush && _examinedBrushes.Add(brush))
                Add(own, property, MissingResources(own, property, brush), found);
        }
        found.AddRange(new[] { StaleCommand(own), DefaultStyles.Examine(own) }.OfType<ProblemFact>());
        var template = own.TemplatedParent is FrameworkElement parent ? Internals.TemplateOf(parent) : null;
        foreach (var use in UsesOf(own.Style, 0).Concat(UsesOf(template, Internals.TemplateChildIndex(own))))
            Add(own, use.Key, [MissingResource(own, use.Key, use.Value)], found);

        // A control may also add parts of its own to a panel of its template, as a calendar does.
        if (own.TemplatedParent is Control || own.Parent is Panel { TemplatedParent: Control })
            return;
        var dictionaries = Resources.Within(Internals.ResourcesOf(own)).Where(each => !Resources.IsStock(each));
        foreach (var entry in dictionaries.SelectMany(Internals.StoredResources))
        {
            if (entry.Value is not Freezable { IsFrozen: false, CanFreeze: true } unfrozen)
                continue;
            found.Add(new ProblemFact
            {
                Kind = ProblemKind.Unfrozen,
                Path = ValueText.Describe(entry.Key),
                OwnerType = TypeNames.Plain(unfrozen.GetType()),
                Source = Internals.Source(unfrozen),
            });
        }

        AddLocalBrushes(own, found);
        if (own is not ItemsControl { ItemsSource: not null } list || Internals.ItemsHost(list) is not { } panel)
            return;
        var virtualizes = panel is VirtualizingPanel && VirtualizingPanel.GetIsVirtualizing(list);
        var outgrowsWindow = !ScrollViewer.GetCanContentScroll(list)
            || list.ActualHeight > (tree.WindowOf(list) as UIElement)?.RenderSize.Height;
        var rows = VisualTreeHelper.GetChildrenCount(panel);
        if (EagerLists.Examine(list.Items.Count, rows, panel.GetType(), virtualizes, outgrowsWindow) is { } eager)
            found.Add(eager);
    }

    /// <summary>WPF asks a routed command again by itself.</summary>
    private static ProblemFact? StaleCommand(FrameworkElement element) =>
        element is ICommandSource { Command: { } command and not RoutedCommand } source
        && element.IsVisible
        && Internals.LastCanExecute(element) is { } lastAnswer
            ? StaleSources.Examine(command.GetType(), lastAnswer, () => command.CanExecute(source.CommandParameter))
            : null;

    /// <summary>WPF watches such a source through a property descriptor, which holds on to it.</summary>
    private static ProblemFact? SilentSource(BindingExpression part)
    {
        if (part.ParentBinding.Mode is BindingMode.OneTime or BindingMode.OneWayToSource
            || part is not { ResolvedSource: { } source, ResolvedSourcePropertyName: { } member }
            || source is INotifyPropertyChanged or DependencyObject or ICustomTypeDescriptor or ValueType or string)
        {
            return null;
        }

        var kind = DataReader.IsSilent(source, member) && BindingRecords.ModeOf(part) == BindingMode.OneWay
            ? ProblemKind.SilentSource
            : ProblemKind.LeakingBinding;
        return new ProblemFact
        {
            Kind = kind,
            Path = BindingReader.PathOf(part.ParentBinding),
            OwnerType = TypeNames.Display(source.GetType()),
        };
    }

    private IEnumerable<KeyValuePair<DependencyProperty, object?>> UsesOf(object? styleOrTemplate, int index) =>
        styleOrTemplate is null ? [] : AllUsesOf(styleOrTemplate)[index];

    private ILookup<int, KeyValuePair<DependencyProperty, object?>> AllUsesOf(object styleOrTemplate) =>
        _uses.TryGetValue(styleOrTemplate, out var uses)
            ? uses
            : _uses[styleOrTemplate] = Internals.ResourceUses(styleOrTemplate);

    private void Add(
        FrameworkElement element, DependencyProperty property, IEnumerable<ProblemFact?> facts, List<ProblemFact> found)
    {
        foreach (var fact in facts.OfType<ProblemFact>())
        {
            if (bindings.IsSetByTheme(element, property))
                return;
            fact.Property = PropertyReader.NameOf(element, property);
            found.Add(fact);
        }
    }

    private ProblemFact? MissingResource(FrameworkElement element, DependencyProperty property, object? used)
    {
        if (used is not string key || element.TryFindResource(key) is not null || IsUsedByStockTheme(element, key))
            return null;
        var candidates = new CandidateReader(element, property, bindings).CandidatesOn(element);
        return new ProblemFact
        {
            Kind = ProblemKind.MissingResource,
            Path = key,
            Member = key,
            OwnerMembers = ResourceScope.Names(Resources.ScopesOf(element, tree)),
            Source = candidates.FirstOrDefault(each => each.ResourceMissing && each.Binding?.Path == key)?.Position,
        };
    }

    /// <summary>A brush whose colour is a missing resource is transparent, and WPF logs nothing.</summary>
    private IEnumerable<ProblemFact?> MissingResources(FrameworkElement user, DependencyProperty property, Brush brush)
    {
        var colors = brush is GradientBrush { GradientStops: { } stops }
            ? stops.Select(stop => stop.ReadLocalValue(GradientStop.ColorProperty))
            : [brush.ReadLocalValue(SolidColorBrush.ColorProperty)];
        foreach (var color in colors)
        {
            if (MissingResource(user, property, Internals.ResourceKey(color)) is not { } fact)
                continue;
            fact.OwnerType = TypeNames.Plain(brush.GetType());
            fact.Source = Internals.Source(brush);
            yield return fact;
        }
    }

    /// <summary>WPF's Fluent theme itself uses keys that it does not define.</summary>
    private bool IsUsedByStockTheme(FrameworkElement element, string key)
    {
        var stock = Resources.ScopesOf(element, tree)
            .Where(scope => scope.IsStock)
            .SelectMany(scope => Internals.StoredResources((ResourceDictionary)scope.Entries.Identity));
        var values = stock.Select(entry => entry.Value).ToList();
        var setters = values.OfType<Style>().SelectMany(
            style => style.Setters.Concat(style.Triggers.OfType<Trigger>().SelectMany(trigger => trigger.Setters)));
        return values.Concat(setters.OfType<Setter>().Select(setter => setter.Value)).OfType<object>()
            .Where(value => value is Style or FrameworkTemplate)
            .SelectMany(owner => AllUsesOf(owner).SelectMany(uses => uses)).Any(use => key.Equals(use.Value));
    }

    private void AddLocalBrushes(FrameworkElement element, List<ProblemFact> found)
    {
        for (var local = element.GetLocalValueEnumerator(); local.MoveNext();)
        {
            var value = local.Current.Value;
            if (value is (SolidColorBrush { Color.A: > 0 } or Color) && !local.Current.Property.ReadOnly
                && !SystemBrushes.Value.Contains(value) && !IsResource(element, value)
                && !tree.SelfAndAncestors(element).Any(Roles.IsInternal))
            {
                found.Add(new ProblemFact
                {
                    Kind = ProblemKind.LocalBrush,
                    Property = PropertyReader.NameOf(element, local.Current.Property),
                    Message = PropertyReader.Describe(value),
                });
            }
        }
    }

    // A StaticResource leaves no trace but the value itself.
    private bool IsResource(FrameworkElement element, object value) => Resources.ScopesOf(element, tree)
        .SelectMany(scope => Internals.StoredResources((ResourceDictionary)scope.Entries.Identity))
        .Any(entry => value.Equals(entry.Value));
}
