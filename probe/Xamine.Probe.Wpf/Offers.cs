using System.Windows.Data;
using ValueSource = Xamine.Probe.Wire.ValueSource;

namespace Xamine.Probe.Wpf;

/// <summary>WPF says only which kind of source wins, so the styles and templates are read in its order of precedence.</summary>
internal sealed class Offers(DependencyObject subject, DependencyProperty property, BindingReader bindings) : IOffers<DependencyObject>
{
    public string? DefaultValue => Text(property.GetMetadata(subject).DefaultValue);

    public ValueSource SourceOn(DependencyObject element) => PropertyReader.SourceOf(DependencyPropertyHelper.GetValueSource(element, property));

    public IEnumerable<Offer> MadeTo(DependencyObject element)
    {
        var actual = DependencyPropertyHelper.GetValueSource(element, property);
        var offers = new List<Offer>();
        if (actual.IsAnimated)
            offers.Add(new Offer { Source = ValueSource.Animation, Active = true, Value = Text(element.GetValue(property)) });
        if (actual.BaseValueSource == BaseValueSource.Local || actual is { IsCurrent: true, BaseValueSource: BaseValueSource.Default })
            offers.Add(Direct(element, ValueSource.Local));
        if (element is not FrameworkElement own)
            return offers;

        if (own is { TemplatedParent: FrameworkElement parent, Name.Length: > 0 })
            offers.AddRange(Triggered(own, parent, Internals.TemplateOf(parent), own.Name));
        if (actual.BaseValueSource == BaseValueSource.ParentTemplate)
            offers.Add(Direct(element, ValueSource.Template));
        var styles = Chain(own.Style);
        offers.AddRange(styles.SelectMany(style => Triggered(own, own, style.Triggers, null, null, Internals.TriggerStore.Style)));
        offers.AddRange(Triggered(own, own, Internals.TemplateOf(own), null));
        offers.AddRange(styles.SelectMany(style => Set(own, style, "Style")));
        var theme = Chain(Internals.ThemeStyleOf(own));
        offers.AddRange(theme.SelectMany(style => Triggered(own, own, style.Triggers, null, null, Internals.TriggerStore.ThemeStyle)));
        offers.AddRange(theme.SelectMany(style => Set(own, style, "Theme style")));
        return offers;
    }

    private static string? Text(object? value) => value is null || value == DependencyProperty.UnsetValue ? null : PropertyReader.Describe(value);

    public static List<Style> Chain(Style? style) => style is null ? [] : [style, .. Chain(style.BasedOn)];

    private Offer Direct(DependencyObject element, ValueSource source)
    {
        var binding = PropertyReading.Join(bindings.Facts(element).FindAll(each => each.Property == PropertyReader.NameOf(element, property)));
        var offer = new Offer { Source = source, Active = true, Binding = binding, Position = Internals.Source(element) };
        if (Internals.ResourceKey(element.ReadLocalValue(property)) is { } key && element is FrameworkElement own)
            FindResource(own, key, offer);
        else if (binding is null)
            Describe(source == ValueSource.Local && element.ReadLocalValue(property) is var local && local != DependencyProperty.UnsetValue ? local : element.GetValue(property), offer);
        return offer;
    }

    private IEnumerable<Offer> Set(FrameworkElement element, Style style, string kind) =>
        Setters(style.Setters, null).Select(setter => FromSetter(element, setter, new Offer { Source = ValueSource.Style, Owner = $"{kind} {style.TargetType.Name}", Active = true }));

    private IEnumerable<Offer> Triggered(FrameworkElement element, FrameworkElement owner, FrameworkTemplate? template, string? targetName) =>
        Triggered(element, owner, (template as ControlTemplate)?.Triggers ?? (template as DataTemplate)?.Triggers, targetName, template, Internals.TriggerStore.Template);

    /// <summary>Of two triggers that hold, the later wins.</summary>
    private IEnumerable<Offer> Triggered(FrameworkElement element, FrameworkElement owner, TriggerCollection? triggers, string? targetName, FrameworkTemplate? template, Internals.TriggerStore store)
    {
        foreach (var trigger in triggers?.Reverse() ?? [])
        {
            var conditions = TriggerCondition.AllOf(trigger, out var setters);
            foreach (var setter in Setters(setters, targetName))
            {
                var offer = new Offer { Source = ValueSource.Trigger, Owner = $"{trigger.GetType().Name} {string.Join(", ", conditions)}" };
                offer.Active = conditions.TrueForAll(condition => condition.Holds(owner, template, store));
                yield return FromSetter(element, setter, offer);
            }
        }
    }

    private IEnumerable<Setter> Setters(SetterBaseCollection? setters, string? targetName) =>
        setters?.OfType<Setter>().Where(setter => setter.Property == property && setter.TargetName == targetName).Reverse() ?? [];

    private static Offer FromSetter(FrameworkElement element, Setter setter, Offer offer)
    {
        offer.Position = Internals.Source(setter);
        if (setter.Value is DynamicResourceExtension { ResourceKey: { } key })
        {
            offer.Binding = new BindingFact { Kind = BindingKind.DynamicResource, Path = PropertyReader.Describe(key) };
            FindResource(element, key, offer);
        }
        else if (setter.Value is BindingBase binding)
        {
            offer.Binding = new BindingFact { Path = binding is Binding single ? BindingReader.PathOf(single) : binding.GetType().Name };
        }
        else
        {
            Describe(setter.Value, offer);
        }

        return offer;
    }

    /// <summary>A value that has a position of its own came from a static resource, or is written out in place.</summary>
    private static void Describe(object? value, Offer offer)
    {
        offer.Value = Text(value);
        offer.ResourcePosition = value is DependencyObject or Style or FrameworkTemplate ? Internals.Source(value) : null;
    }

    private static void FindResource(FrameworkElement element, object key, Offer offer)
    {
        var value = element.TryFindResource(key);
        offer.ResourceMissing = value is null;
        Describe(value, offer);
    }
}
