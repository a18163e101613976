using Avalonia.Styling;
using Xamine.Probe.Elements;
using Xamine.Probe.Input;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Finds the control themes that an element misses out on.</summary>
internal static class ControlThemes
{
    private static readonly AppHandlers Painters = new(Roles.IsFrameworkType, nameof(Visual.Render));

    /// <summary>Lists the implicit theme and its bases, where the element's own theme is not based on them.</summary>
    public static IEnumerable<ControlTheme> Bypassed(StyledElement element) =>
        element.Theme is { } own ? Chain(Implicit(element, element.StyleKey)).Except(Chain(own)) : [];

    /// <summary>Lists the themes that the element would have, if a lookup did not find its own first.</summary>
    public static IEnumerable<ControlTheme> Shadowed(StyledElement element)
    {
        var own = Chain(element.Theme ?? Implicit(element, element.StyleKey)).ToList();
        return own.SelectMany(theme => ResourceScope.ShadowedBy(theme, Resources.ScopesOf(element)))
            .SelectMany(Chain)
            .Except(own);
    }

    public static ProblemFact? Examine(StyledElement element)
    {
        if (element is not TemplatedControl { IsEffectivelyVisible: true, TemplatedParent: null } control)
            return null;
        if (control.Template is null)
            return Painters.IsOverriddenBy(control.GetType()) ? null : MissingTemplate(control);
        return Bypassed(control).FirstOrDefault(theme => !Authorship.IsStock(theme, control)) is { } bypassed
            ? new ProblemFact
            {
                Kind = ProblemKind.BypassedStyle,
                Property = nameof(control.Theme),
                Member = bypassed.TargetType?.Name,
            }
            : null;
    }

    private static ProblemFact? MissingTemplate(TemplatedControl control)
    {
        if (control.GetVisualChildren().Any() || control.GetType() == typeof(TemplatedControl))
            return null;
        var key = control.StyleKey;
        var hasTheme = (control.Theme ?? Implicit(control, key)) is not null;
        var themed = key;
        while (themed is not null && Implicit(control, themed) is null)
            themed = themed.BaseType;
        return new ProblemFact
        {
            Kind = hasTheme ? ProblemKind.ThemeWithoutTemplate : ProblemKind.NoTheme,
            Property = nameof(control.Template),
            Path = "StyleKeyOverride",
            OwnerType = TypeNames.Plain(key),
            Member = themed is null ? null : TypeNames.Plain(themed),
        };
    }

    private static ControlTheme? Implicit(StyledElement element, Type key) =>
        element.TryFindResource(key, element.ActualThemeVariant, out var found) ? found as ControlTheme : null;

    private static IEnumerable<ControlTheme> Chain(ControlTheme? theme)
    {
        for (; theme is not null; theme = theme.BasedOn)
            yield return theme;
    }
}
