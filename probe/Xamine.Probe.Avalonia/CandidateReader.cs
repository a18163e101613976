using Avalonia.Data;
using Avalonia.Diagnostics;
using Avalonia.Markup.Xaml.MarkupExtensions;
using Avalonia.Styling;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class CandidateReader(StyledElement subject, AvaloniaProperty property, BindingReader bindings)
    : ICandidateReader<StyledElement>
{
    public string? DefaultValue =>
        property.GetMetadata(subject) is IStyledPropertyMetadata { DefaultValue: { } value }
            ? PropertyReader.Describe(value)
            : null;

    public ValueSource SourceOn(StyledElement element) => PropertyReader.SourceOf(element, property);

    public IEnumerable<Candidate> CandidatesOn(StyledElement element)
    {
        var source = SourceOn(element);
        if (source == ValueSource.Animation)
            yield return new Candidate { Source = source, Active = true, Value = Text(element.GetValue(property)) };
        var running = PropertyReading.Join(
            bindings.Facts(element).FindAll(binding => binding.Property == PropertyReader.NameOf(element, property)));
        var localBinding = Internals.HasLocalBinding(element, property) ? running : null;
        if (source is ValueSource.Local or ValueSource.Direct || localBinding is not null)
            yield return Direct(element, source == ValueSource.Direct ? source : ValueSource.Local, localBinding);

        // Avalonia lists the frames from the lowest precedence to the highest.
        foreach (var frame in element.GetValueStoreDiagnostic().AppliedFrames.Reverse())
        {
            if (frame is { Type: IValueFrameDiagnostic.FrameType.Template, Priority: BindingPriority.Template })
            {
                if (frame.Values.Any(entry => entry.Property == property))
                    yield return Direct(element, ValueSource.Template, localBinding is null ? running : null);
            }
            else if (frame.Type != IValueFrameDiagnostic.FrameType.Template && frame.Source is StyleBase style)
            {
                var setters = style.Setters.OfType<Setter>().Where(setter => setter.Property == property);
                foreach (var setter in setters.Reverse())
                    yield return Styled(element, SourceOf(frame), frame.IsActive, style, setter);
            }
        }
        var bypassed = ControlThemes.Bypassed(element).ToList();
        foreach (var theme in bypassed.Union(ControlThemes.Shadowed(element)))
        {
            foreach (var setter in theme.Setters.OfType<Setter>().Where(setter => setter.Property == property))
            {
                var candidate = Styled(element, ValueSource.Style, false, theme, setter);
                candidate.Bypassed = bypassed.Contains(theme);
                candidate.Shadowed = !candidate.Bypassed;
                yield return candidate;
            }
        }
    }

    private static ValueSource SourceOf(IValueFrameDiagnostic frame) =>
        frame.Priority == BindingPriority.StyleTrigger ? ValueSource.Trigger : ValueSource.Style;

    private static string? Text(object? value) => value is null ? null : PropertyReader.Describe(value);

    private Candidate Direct(StyledElement element, ValueSource source, BindingFact? binding)
    {
        var candidate = new Candidate
        {
            Source = source,
            Active = true,
            Binding = binding,
            Position = Internals.Source(element)
                ?? (element.TemplatedParent is null ? ViewFiles.Around(element) : null),
        };
        if (binding is { Kind: BindingKind.DynamicResource })
            FindResource(element, binding.Path, candidate);
        else if (binding is null && SourceOn(element) == source)
            Describe(element.GetValue(property), candidate);
        return candidate;
    }

    private static Candidate Styled(
        StyledElement element, ValueSource source, bool isActive, StyleBase style, Setter setter)
    {
        var candidate = new Candidate
        {
            Source = source,
            Owner = $"{(style is ControlTheme ? "ControlTheme" : "Style")} {StyleReader.SelectorOf(style)}",
            Selector = style is Style ? StyleReader.SelectorOf(style) : null,
            Active = isActive,
            Position = Internals.Source(setter) ?? Internals.Source(style) ?? ViewFiles.Around(style),
        };
        if (setter.Value is DynamicResourceExtension { ResourceKey: { } key })
        {
            candidate.Binding = new BindingFact { Kind = BindingKind.DynamicResource, Path = ValueText.Describe(key) };
            FindResource(element, key, candidate);
        }
        else if (Internals.IsBinding(setter.Value))
        {
            candidate.Binding = new BindingFact { Path = Internals.Parts(setter.Value!).Path };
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
        candidate.ResourcePosition = value is null ? null : Internals.Source(value);
    }

    private static void FindResource(StyledElement element, object key, Candidate candidate)
    {
        candidate.ResourceMissing = !element.TryFindResource(key, element.ActualThemeVariant, out var value)
            && key is string;
        Describe(value, candidate);
    }
}
