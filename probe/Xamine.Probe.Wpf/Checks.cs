using System.ComponentModel;
using System.Windows.Data;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Wpf;

internal sealed class Checks(IElementTree<DependencyObject> tree, BindingReader bindings) : IChecks<DependencyObject>
{
    private static readonly Lazy<HashSet<object?>> SystemBrushes = new(() =>
        [.. typeof(SystemColors).GetProperties().Where(property => property.PropertyType == typeof(SolidColorBrush)).Select(property => property.GetValue(null))]);

    private readonly Dictionary<object, ILookup<int, KeyValuePair<DependencyProperty, object?>>> _uses = [];

    public void Examine(DependencyObject element, List<ProblemFact> found)
    {
        if (element is not FrameworkElement own || Roles.IsInternal(own))
            return;
        foreach (var property in Internals.SetProperties(own, onlyExpressions: true))
        {
            if (BindingOperations.GetBindingExpressionBase(own, property) is { } binding)
                Add(own, property, BindingReader.PartsOf(binding).Select(SilentSource), found);
            else
                Add(own, property, [MissingResource(own, property, Internals.ResourceKey(own.ReadLocalValue(property)))], found);
        }

        var template = own.TemplatedParent is FrameworkElement parent ? Internals.TemplateOf(parent) : null;
        foreach (var use in UsesOf(own.Style, 0).Concat(UsesOf(template, Internals.TemplateChildIndex(own))))
            Add(own, use.Key, [MissingResource(own, use.Key, use.Value)], found);

        // A control may also add parts of its own to a panel of its template, as a calendar does.
        if (own.TemplatedParent is Control || own.Parent is Panel { TemplatedParent: Control })
            return;
        foreach (var entry in Resources.Within(Internals.ResourcesOf(own)).Where(dictionary => !Resources.IsStock(dictionary)).SelectMany(Internals.StoredResources))
        {
            if (entry.Value is Freezable { IsFrozen: false, CanFreeze: true } unfrozen)
                found.Add(new ProblemFact { Kind = ProblemKind.Unfrozen, Path = ValueText.Describe(entry.Key), OwnerType = TypeNames.Plain(unfrozen.GetType()), Source = Internals.Source(unfrozen) });
        }

        AddLocalBrushes(own, found);
        if (own is ItemsControl { ItemsSource: not null } list && Internals.ItemsHost(list) is { } panel && EagerLists.Examine(
            list.Items.Count,
            VisualTreeHelper.GetChildrenCount(panel),
            panel.GetType(),
            panel is VirtualizingPanel && VirtualizingPanel.GetIsVirtualizing(list),
            !ScrollViewer.GetCanContentScroll(list) || list.ActualHeight > (tree.WindowOf(list) as UIElement)?.RenderSize.Height) is { } eager)
        {
            found.Add(eager);
        }
    }

    /// <summary>WPF watches such a source through a property descriptor, which holds on to it.</summary>
    private static ProblemFact? SilentSource(BindingExpression part)
    {
        if (part.ParentBinding.Mode is BindingMode.OneTime or BindingMode.OneWayToSource
            || part is not { ResolvedSource: { } source and not (INotifyPropertyChanged or DependencyObject or ICustomTypeDescriptor or ValueType or string), ResolvedSourcePropertyName: { } member })
        {
            return null;
        }

        var kind = DataReader.IsSilent(source, member) && BindingRecords.ModeOf(part) == BindingMode.OneWay ? ProblemKind.SilentSource : ProblemKind.LeakingBinding;
        return new ProblemFact { Kind = kind, Path = BindingReader.PathOf(part.ParentBinding), OwnerType = TypeNames.Display(source.GetType()) };
    }

    private IEnumerable<KeyValuePair<DependencyProperty, object?>> UsesOf(object? styleOrTemplate, int index) => styleOrTemplate is null ? [] : AllUsesOf(styleOrTemplate)[index];

    private ILookup<int, KeyValuePair<DependencyProperty, object?>> AllUsesOf(object styleOrTemplate) =>
        _uses.TryGetValue(styleOrTemplate, out var uses) ? uses : _uses[styleOrTemplate] = Internals.ResourceUses(styleOrTemplate);

    private void Add(FrameworkElement element, DependencyProperty property, IEnumerable<ProblemFact?> facts, List<ProblemFact> found)
    {
        foreach (var fact in facts.OfType<ProblemFact>().Where(_ => !bindings.IsSetByTheme(element, property)))
        {
            fact.Property = PropertyReader.NameOf(element, property);
            found.Add(fact);
        }
    }

    private ProblemFact? MissingResource(FrameworkElement element, DependencyProperty property, object? used) =>
        used is not string key || element.TryFindResource(key) is not null || IsUsedByStockTheme(element, key) ? null : new ProblemFact
        {
            Kind = ProblemKind.MissingResource,
            Path = key,
            Member = key,
            OwnerMembers = ResourceScope.Names(Resources.ScopesOf(element, tree)),
            Source = new CandidateReader(element, property, bindings).CandidatesOn(element).FirstOrDefault(candidate => candidate.ResourceMissing && candidate.Binding?.Path == key)?.Position,
        };

    /// <summary>WPF's Fluent theme itself uses keys that it does not define.</summary>
    private bool IsUsedByStockTheme(FrameworkElement element, string key)
    {
        var stock = Resources.ScopesOf(element, tree).Where(scope => scope.IsStock).SelectMany(scope => Internals.StoredResources((ResourceDictionary)scope.Entries.Identity));
        var values = stock.Select(entry => entry.Value).ToList();
        var setters = values.OfType<Style>().SelectMany(style => style.Setters.Concat(style.Triggers.OfType<Trigger>().SelectMany(trigger => trigger.Setters)));
        return values.Concat(setters.OfType<Setter>().Select(setter => setter.Value)).OfType<object>().Where(value => value is Style or FrameworkTemplate)
            .SelectMany(owner => AllUsesOf(owner).SelectMany(uses => uses)).Any(use => key.Equals(use.Value));
    }

    private void AddLocalBrushes(FrameworkElement element, List<ProblemFact> found)
    {
        for (var local = element.GetLocalValueEnumerator(); local.MoveNext();)
        {
            var value = local.Current.Value;
            if (value is (SolidColorBrush { Color.A: > 0 } or Color) && !local.Current.Property.ReadOnly && !SystemBrushes.Value.Contains(value) && !IsResource(element, value)
                && !tree.SelfAndAncestors(element).Any(Roles.IsInternal))
            {
                found.Add(new ProblemFact { Kind = ProblemKind.LocalBrush, Property = PropertyReader.NameOf(element, local.Current.Property), Message = PropertyReader.Describe(value) });
            }
        }
    }

    // A StaticResource leaves no trace but the value itself.
    private bool IsResource(FrameworkElement element, object value) => Resources.ScopesOf(element, tree)
        .SelectMany(scope => Internals.StoredResources((ResourceDictionary)scope.Entries.Identity)).Any(entry => value.Equals(entry.Value));
}
