using System.Windows.Data;
using ValueSource = Xamine.Probe.Wire.ValueSource;

namespace Xamine.Probe.Wpf;

/// <summary>Reads styles and templates in order of precedence, because WPF reports only the winning kind.</summary>
internal sealed class CandidateReader(DependencyObject subject, DependencyProperty property, BindingReader bindings)
    : ICandidateReader<DependencyObject>
{
    public string? DefaultValue => Text(property.GetMetadata(subject).DefaultValue);

    public ValueSource SourceOn(DependencyObject element) =>
        PropertyReader.SourceOf(DependencyPropertyHelper.GetValueSource(element, property));

    public IEnumerable<Candidate> CandidatesOn(DependencyObject element)
    {
        var actual = DependencyPropertyHelper.GetValueSource(element, property);
        var candidates = new List<Candidate>();
        if (actual.IsAnimated)
        {
            var animated = Text(element.GetValue(property));
            candidates.Add(new Candidate { Source = ValueSource.Animation, Active = true, Value = animated });
        }
        if (actual.BaseValueSource == BaseValueSource.Local
            || actual is { IsCurrent: true, BaseValueSource: BaseValueSource.Default })
        {
            candidates.Add(Direct(element, ValueSource.Local));
        }
        if (element is not FrameworkElement own)
            return candidates;

        if (own is { TemplatedParent: FrameworkElement parent, Name.Length: > 0 })
            candidates.AddRange(Triggered(own, parent, Internals.TemplateOf(parent), own.Name));
        if (actual.BaseValueSource == BaseValueSource.ParentTemplate)
            candidates.Add(Direct(element, ValueSource.Template));
        var styles = Chain(own.Style);
        candidates.AddRange(
            styles.SelectMany(style => Triggered(own, own, style.Triggers, null, null, Internals.TriggerStore.Style)));
        candidates.AddRange(Triggered(own, own, Internals.TemplateOf(own), null));
        candidates.AddRange(styles.SelectMany(style => Set(own, style, "Style")));
        var theme = Chain(Internals.ThemeStyleOf(own));
        candidates.AddRange(theme.SelectMany(
            style => Triggered(own, own, style.Triggers, null, null, Internals.TriggerStore.ThemeStyle)));
        candidates.AddRange(theme.SelectMany(style => Set(own, style, "Theme style")));
        var bypassed = DefaultStyles.Bypassed(own).ToList();
        candidates.AddRange(bypassed.Union(DefaultStyles.Shadowed(own))
            .SelectMany(style => Unapplied(own, style, isBypassed: bypassed.Contains(style))));
        return candidates;
    }

    private static string? Text(object? value) =>
        value is null || value == DependencyProperty.UnsetValue ? null : PropertyReader.Describe(value);

    public static List<Style> Chain(Style? style) => style is null ? [] : [style, .. Chain(style.BasedOn)];

    private Candidate Direct(DependencyObject element, ValueSource source)
    {
        var binding = PropertyReading.Join(
            bindings.Facts(element).FindAll(each => each.Property == PropertyReader.NameOf(element, property)));
        var candidate = new Candidate
        {
            Source = source,
            Active = true,
            Binding = binding,
            Position = Internals.Source(element),
        };
        if (Internals.ResourceKey(element.ReadLocalValue(property)) is { } key && element is FrameworkElement own)
            FindResource(own, key, candidate);
        else if (binding is null)
            Describe(DirectValue(element, source), candidate);
        return candidate;
    }

    private object? DirectValue(DependencyObject element, ValueSource source)
    {
        var local = element.ReadLocalValue(property);
        var isLocal = source == ValueSource.Local && local != DependencyProperty.UnsetValue;
        return isLocal ? local : element.GetValue(property);
    }

    private IEnumerable<Candidate> Set(FrameworkElement element, Style style, string kind) =>
        Setters(style.Setters, null).Select(setter => FromSetter(element, setter, new Candidate
        {
            Source = ValueSource.Style,
            Owner = $"{kind} {style.TargetType.Name}",
            Active = true,
        }));

    private IEnumerable<Candidate> Unapplied(FrameworkElement element, Style style, bool isBypassed) =>
        Setters(style.Setters, null).Select(setter => FromSetter(element, setter, new Candidate
        {
            Source = ValueSource.Style,
            Owner = $"Style {style.TargetType.Name}",
            Bypassed = isBypassed,
            Shadowed = !isBypassed,
        }));

    private IEnumerable<Candidate> Triggered(
        FrameworkElement element, FrameworkElement owner, FrameworkTemplate? template, string? targetName) =>
        Triggered(
            element,
            owner,
            (template as ControlTemplate)?.Triggers ?? (template as DataTemplate)?.Triggers,
            targetName,
            template,
            Internals.TriggerStore.Template);

    /// <summary>Of two triggers that hold, the later wins.</summary>
    private IEnumerable<Candidate> Triggered(
        FrameworkElement element,
        FrameworkElement owner,
        TriggerCollection? triggers,
        string? targetName,
        FrameworkTemplate? template,
        Internals.TriggerStore store)
    {
        foreach (var trigger in triggers?.Reverse() ?? [])
        {
            var conditions = TriggerCondition.AllOf(trigger, out var setters);
            foreach (var setter in Setters(setters, targetName))
            {
                var candidate = new Candidate
                {
                    Source = ValueSource.Trigger,
                    Owner = $"{trigger.GetType().Name} {string.Join(", ", conditions)}",
                };
                candidate.Active = conditions.TrueForAll(condition => condition.Holds(owner, template, store));
                candidate.IsUntested = !candidate.Active && conditions.TrueForAll(
                    condition => condition.IsUntested(owner, store) || condition.Holds(owner, template, store));
                candidate.BrokenCondition = conditions.Select(condition => condition.Problem(owner, store, bindings))
                    .FirstOrDefault(problem => problem is not null);
                yield return FromSetter(element, setter, candidate);
            }
        }
    }

    private IEnumerable<Setter> Setters(SetterBaseCollection? setters, string? targetName) =>
        setters?.OfType<Setter>()
            .Where(setter => setter.Property == property && setter.TargetName == targetName)
            .Reverse() ?? [];

    private static Candidate FromSetter(FrameworkElement element, Setter setter, Candidate candidate)
    {
        candidate.Position = Internals.Source(setter);
        if (setter.Value is DynamicResourceExtension { ResourceKey: { } key })
        {
            candidate.Binding = new BindingFact
            {
                Kind = BindingKind.DynamicResource,
                Path = PropertyReader.Describe(key),
            };
            FindResource(element, key, candidate);
        }
        else if (setter.Value is BindingBase binding)
        {
            candidate.Binding = new BindingFact
            {
                Path = binding is Binding single ? BindingReader.PathOf(single) : binding.GetType().Name,
            };
        }
        else
        {
            Describe(setter.Value, candidate);
        }

        return candidate;
    }

    /// <summary>A value with a position of its own is a static resource, or is written inline.</summary>
    private static void Describe(object? value, Candidate candidate)
    {
        candidate.Value = Text(value);
        candidate.ResourcePosition = value is DependencyObject or Style or FrameworkTemplate
            ? Internals.Source(value)
            : null;
    }

    private static void FindResource(FrameworkElement element, object key, Candidate candidate)
    {
        var value = element.TryFindResource(key);
        candidate.ResourceMissing = value is null;
        Describe(value, candidate);
    }
}
