using System.Windows.Data;

namespace Xamine.Probe.Wpf;

/// <summary>An element's styles and triggers, in WPF's order of precedence.</summary>
internal sealed class StyleReader(FrameworkElement element, DataReader data)
{
    public List<StyleFact> Read()
    {
        var styles = CandidateReader.Chain(element.Style);
        var theme = CandidateReader.Chain(Internals.ThemeStyleOf(element));
        List<StyleFact> facts = [.. Triggers(element.Triggers, StyleSource.Element, element, null, default)];
        if (element is { TemplatedParent: FrameworkElement parent, Name.Length: > 0 })
        {
            facts.AddRange(
                OfTemplate(parent).Where(fact => fact.Setters.Exists(setter => setter.Target == element.Name)));
        }
        facts.AddRange(styles.SelectMany(
            style => Triggers(style.Triggers, StyleSource.Style, element, null, Internals.TriggerStore.Style)));
        facts.AddRange(OfTemplate(element));
        facts.AddRange(styles.Select(style => Plain(style, StyleSource.Style)));
        facts.AddRange(theme.SelectMany(
            style => Triggers(style.Triggers, StyleSource.Theme, element, null, Internals.TriggerStore.ThemeStyle)));
        facts.AddRange(theme.Select(style => Plain(style, StyleSource.Theme)));
        return facts;
    }

    private static bool IsStock(StyleSource source, FrameworkElement owner) => source == StyleSource.Theme
        || (source == StyleSource.ControlTemplate && TemplateParts.HasStockTemplate(owner));

    private IEnumerable<StyleFact> OfTemplate(FrameworkElement owner) => Internals.TemplateOf(owner) switch
    {
        ControlTemplate template =>
            Triggers(template.Triggers, StyleSource.ControlTemplate, owner, template, Internals.TriggerStore.Template),
        DataTemplate template =>
            Triggers(template.Triggers, StyleSource.DataTemplate, owner, template, Internals.TriggerStore.Template),
        _ => [],
    };

    private StyleFact Plain(Style style, StyleSource source) => new()
    {
        Source = source,
        Owner = style.TargetType.Name,
        IsActive = true,
        IsStock = IsStock(source, element),
        Position = Internals.Source(style),
        Setters = Setters(style.Setters),
    };

    /// <summary>Of two triggers that hold, the later wins.</summary>
    private IEnumerable<StyleFact> Triggers(
        TriggerCollection triggers,
        StyleSource source,
        FrameworkElement owner,
        FrameworkTemplate? template,
        Internals.TriggerStore store)
    {
        foreach (var trigger in triggers.Reverse())
        {
            var conditions = TriggerCondition.AllOf(trigger, out var setters)
                .ConvertAll(condition => condition.Fact(owner, template, store, data));
            if (trigger is EventTrigger { RoutedEvent: var raised })
                conditions.Add(new ConditionFact { Property = "RoutedEvent", Value = raised?.Name });
            yield return new StyleFact
            {
                Source = source,
                Owner = owner.GetType().Name,
                TriggerType = trigger.GetType().Name,
                IsActive = conditions.TrueForAll(condition => condition.Holds),
                IsStock = IsStock(source, owner),
                Position = Internals.Source(trigger),
                Conditions = conditions,
                Setters = Setters(setters),
            };
        }
    }

    private List<SetterFact> Setters(SetterBaseCollection? setters) =>
    [
        .. from setter in setters?.OfType<Setter>() ?? []
           let name = setter.TargetName is null ? PropertyReader.NameOf(element, setter.Property) : setter.Property.Name
           select new SetterFact
           {
               Target = setter.TargetName,
               Property = name,
               Value = setter.Value switch
               {
                   DynamicResourceExtension { ResourceKey: { } key } =>
                       $"{{DynamicResource {PropertyReader.Describe(key)}}}",
                   Binding binding => $"{{Binding {BindingReader.PathOf(binding)}}}",
                   var value => data.Text(name, value),
               },
           },
    ];
}
