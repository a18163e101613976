using Avalonia.Data;
using Avalonia.Diagnostics;
using Avalonia.Markup.Xaml.MarkupExtensions;
using Avalonia.Styling;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>
/// Lists the styles that could match an element. A selector with a class or state counts as a trigger.
/// </summary>
internal static class StyleReader
{
    public static List<StyleFact> Read(StyledElement element, DataReader data) =>
    [
        .. Applied(element, null, data),

        // A theme shows a control's states on the parts of its template.
        .. TemplateParts.Of(element).SelectMany(part => Applied(part, part.Name ?? part.GetType().Name, data))
            .Where(fact => fact.TriggerType is not null && fact.Owner.Contains("/template/", StringComparison.Ordinal)),
    ];

    public static StyleBase RootOf(StyleBase style) => SelfAndParents(style).Last();

    /// <summary>Returns the selector with those of its parents in the place of each <c>^</c>.</summary>
    public static string SelectorOf(StyleBase style) => string.Join(", ", Alternatives(style));

    private static List<string> Alternatives(StyleBase style)
    {
        if (style is ControlTheme theme)
            return [theme.TargetType?.Name ?? ""];
        var own = ((style as Style)?.Selector?.ToString() ?? "").Split(',', StringSplitOptions.TrimEntries);
        return style.Parent is StyleBase parent
            ? [.. from outer in Alternatives(parent) from each in own select each.Replace("^", outer)]
            : [.. own];
    }

    private static IEnumerable<StyleFact> Applied(StyledElement element, string? part, DataReader data) =>
        from frame in element.GetValueStoreDiagnostic().AppliedFrames.Reverse()
        where frame.Type != IValueFrameDiagnostic.FrameType.Template
        let style = frame.Source as StyleBase
        where style is not null
        let root = RootOf(style)
        select new StyleFact
        {
            Source = root is ControlTheme ? StyleSource.Theme : StyleSource.Style,
            Owner = SelectorOf(style),
            TriggerType = frame.Priority == BindingPriority.StyleTrigger ? "Selector" : null,
            IsActive = frame.IsActive,
            IsStock = Authorship.IsStock(style, element),
            Position = Internals.Source(style) ?? ViewFiles.Around(style),
            Setters = [.. style.Setters.OfType<Setter>().Select(setter => Fact(element, setter, part, data))],
        };

    private static IEnumerable<StyleBase> SelfAndParents(StyleBase style)
    {
        for (var current = style; current is not null; current = current.Parent as StyleBase)
            yield return current;
    }

    private static SetterFact Fact(StyledElement element, Setter setter, string? part, DataReader data)
    {
        var name = setter.Property is { } property ? PropertyReader.NameOf(element, property) : "";
        return new SetterFact
        {
            Target = part,
            Property = name,
            Value = setter.Value switch
            {
                DynamicResourceExtension { ResourceKey: { } key } => $"{{DynamicResource {ValueText.Describe(key)}}}",
                { } value when Internals.IsBinding(value) => $"{{Binding {Internals.Parts(value).Path}}}",
                var value => data.Text(name, value),
            },
        };
    }
}
