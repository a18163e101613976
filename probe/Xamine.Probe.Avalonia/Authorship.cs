using System.Runtime.CompilerServices;
using Avalonia.Diagnostics;
using Avalonia.Styling;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>
/// Tells the app's own themes and templates from a package's. Only the app's have source positions. Where Avalonia
/// records none, all that is in the styles of the application counts as a package's.
/// </summary>
internal static class Authorship
{
    private static readonly ConditionalWeakTable<ControlTheme, StrongBox<bool>> IsInAppStyles = [];

    /// <summary>Whether the style is, or is in, a control theme that the app did not write.</summary>
    public static bool IsStock(StyleBase style, StyledElement user)
    {
        if (StyleReader.RootOf(style) is not ControlTheme theme)
            return false;
        if (Internals.RecordsSources)
            return Internals.Source(style) is null;
        return user.TemplatedParent is not null
            || IsInAppStyles.GetValue(theme, each => new(Resources.Contains(Application.Current?.Styles, each))).Value;
    }

    /// <summary>Whether the element is a part of a control template that the app did not write.</summary>
    public static bool IsStockPart(StyledElement element)
    {
        if (Internals.RecordsSources)
            return element.TemplatedParent is not null && Internals.Source(element) is null;
        // A template that no style sets was written where its control was.
        for (var part = element; part.TemplatedParent is TemplatedControl owner; part = owner)
        {
            if (StyleWithTemplateOf(owner) is { } style)
                return IsStock(style, owner) || (StyleReader.RootOf(style) is Style { Owner: Application });
        }
        return false;
    }

    private static StyleBase? StyleWithTemplateOf(TemplatedControl control) =>
        control.GetValueStoreDiagnostic().AppliedFrames.Select(frame => frame.Source).OfType<StyleBase>()
            .FirstOrDefault(style => style.Setters.OfType<Setter>().Any(setter => setter.Value == control.Template));
}
