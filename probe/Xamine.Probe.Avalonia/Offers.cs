using Avalonia.Data;
using Avalonia.Diagnostics;
using Avalonia.Markup.Xaml.MarkupExtensions;
using Avalonia.Styling;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class Offers(StyledElement subject, AvaloniaProperty property, BindingReader bindings) : IOffers<StyledElement>
{
    public string? DefaultValue => property.GetMetadata(subject) is IStyledPropertyMetadata { DefaultValue: { } value } ? PropertyReader.Describe(value) : null;

    public ValueSource SourceOn(StyledElement element) => PropertyReader.SourceOf(element, property);

    public IEnumerable<Offer> MadeTo(StyledElement element)
    {
        var source = SourceOn(element);
        if (source == ValueSource.Animation)
            yield return new Offer { Source = source, Active = true, Value = Text(element.GetValue(property)) };
        var running = PropertyReading.Join(bindings.Facts(element).FindAll(binding => binding.Property == PropertyReader.NameOf(element, property)));
        var localBinding = Internals.HasLocalBinding(element, property) ? running : null;
        if (source is ValueSource.Local or ValueSource.Direct || localBinding is not null)
            yield return Direct(element, source == ValueSource.Direct ? source : ValueSource.Local, localBinding);

        // The frames are in rising order of strength.
        foreach (var frame in element.GetValueStoreDiagnostic().AppliedFrames.Reverse())
        {
            if (frame is { Type: IValueFrameDiagnostic.FrameType.Template, Priority: BindingPriority.Template })
            {
                if (frame.Values.Any(entry => entry.Property == property))
                    yield return Direct(element, ValueSource.Template, localBinding is null ? running : null);
            }
            else if (frame.Type != IValueFrameDiagnostic.FrameType.Template && frame.Source is StyleBase style)
            {
                foreach (var setter in style.Setters.OfType<Setter>().Where(setter => setter.Property == property).Reverse())
                    yield return Styled(element, frame, style, setter);
            }
        }
    }

    private static string? Text(object? value) => value is null ? null : PropertyReader.Describe(value);

    private Offer Direct(StyledElement element, ValueSource source, BindingFact? binding)
    {
        var offer = new Offer { Source = source, Active = true, Binding = binding, Position = Internals.Source(element) };
        if (binding is { Kind: BindingKind.DynamicResource })
            FindResource(element, binding.Path, offer);
        else if (binding is null && SourceOn(element) == source)
            Describe(element.GetValue(property), offer);
        return offer;
    }

    private static Offer Styled(StyledElement element, IValueFrameDiagnostic frame, StyleBase style, Setter setter)
    {
        var offer = new Offer
        {
            Source = frame.Priority == BindingPriority.StyleTrigger ? ValueSource.Trigger : ValueSource.Style,
            Owner = style is ControlTheme theme ? $"ControlTheme {theme.TargetType?.Name}" : $"Style {style}",
            Active = frame.IsActive,
            Position = Internals.Source(setter) ?? Internals.Source(style),
        };
        if (setter.Value is DynamicResourceExtension { ResourceKey: { } key })
        {
            offer.Binding = new BindingFact { Kind = BindingKind.DynamicResource, Path = ValueText.Describe(key) };
            FindResource(element, key, offer);
        }
        else if (Internals.IsBinding(setter.Value))
        {
            offer.Binding = new BindingFact { Path = Internals.Parts(setter.Value!).Path };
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
        offer.ResourcePosition = value is null ? null : Internals.Source(value);
    }

    private static void FindResource(StyledElement element, object key, Offer offer)
    {
        offer.ResourceMissing = !element.TryFindResource(key, element.ActualThemeVariant, out var value) && key is string;
        Describe(value, offer);
    }
}
