using Xamine.Probe.Elements;
using Xamine.Probe.Input;

namespace Xamine.Probe.Wpf;

/// <summary>Finds the styles that an element misses out on.</summary>
internal static class DefaultStyles
{
    private static readonly AppHandlers Painters = new(Roles.IsFrameworkType, "OnRender");

    /// <summary>Lists the implicit styles around the element on which its own style is not based.</summary>
    public static IEnumerable<Style> Bypassed(FrameworkElement element)
    {
        if (element.TemplatedParent is Control || !HasAppStyle(element))
            return [];
        var dictionaries = new List<ResourceDictionary?>();
        for (DependencyObject? above = element;
            above is FrameworkElement own;
            above = own.Parent ?? VisualTreeHelper.GetParent(own))
        {
            dictionaries.Add(Internals.ResourcesOf(own));
        }
        dictionaries.Add(Application.Current is { } app && app.CheckAccess() ? Internals.ResourcesOf(app) : null);
        return dictionaries.Select(dictionary => Implicit(dictionary, element.GetType()))
            .SelectMany(CandidateReader.Chain)
            .Except(CandidateReader.Chain(element.Style))
            .Except(CandidateReader.Chain(Internals.ThemeStyleOf(element)));
    }

    /// <summary>Lists the styles that the element would have, if a lookup did not find its own first.</summary>
    public static IEnumerable<Style> Shadowed(FrameworkElement element) => CandidateReader.Chain(element.Style)
        .SelectMany(style => ResourceScope.ShadowedBy(style, Resources.ScopesOf(element)))
        .SelectMany(CandidateReader.Chain)
        .Except(CandidateReader.Chain(element.Style))
        .Except(CandidateReader.Chain(Internals.ThemeStyleOf(element)));

    public static ProblemFact? Examine(FrameworkElement element)
    {
        if (element is not { IsVisible: true, TemplatedParent: not Control })
            return null;
        if (element is Control { Template: null } control && VisualTreeHelper.GetChildrenCount(control) == 0)
            return Painters.IsOverriddenBy(control.GetType()) ? null : MissingTemplate(control);
        return Bypassed(element).FirstOrDefault() is { } bypassed
            ? new ProblemFact
            {
                Kind = ProblemKind.BypassedStyle,
                Property = nameof(element.Style),
                Member = bypassed.TargetType.Name,
            }
            : null;
    }

    // A tool bar or a theme gives styles to its children on purpose, and the app cannot add BasedOn to those.
    private static bool HasAppStyle(FrameworkElement element)
    {
        if (element.Style is not { } style)
            return false;
        var root = element;
        while (root.Parent is FrameworkElement parent)
            root = parent;
        return Internals.Source(style) is not null
            || (element.ReadLocalValue(FrameworkElement.StyleProperty) is Style
                && !Roles.IsFrameworkType(root.GetType()));
    }

    private static ProblemFact? MissingTemplate(Control control)
    {
        var stock = control.GetType();
        if (stock == typeof(Control))
            return null;
        while (!Roles.IsFrameworkType(stock) && stock.BaseType is { } parent)
            stock = parent;
        return new ProblemFact
        {
            Kind = control.Style is null ? ProblemKind.NoTheme : ProblemKind.ThemeWithoutTemplate,
            Property = nameof(control.Template),
            Path = "DefaultStyleKey",
            OwnerType = TypeNames.Plain(control.GetType()),
            Member = stock == typeof(Control) ? null : TypeNames.Plain(stock),
        };
    }

    private static Style? Implicit(ResourceDictionary? dictionary, Type key) =>
        dictionary is null ? null : new ResourceScope(new Resources(dictionary), "").TryCreate(key) as Style;
}
