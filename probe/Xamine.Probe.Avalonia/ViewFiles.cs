using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using Avalonia.Styling;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Finds the XAML file of a view, for the versions of Avalonia that record no source positions.</summary>
internal static class ViewFiles
{
    private static readonly ConcurrentDictionary<Type, string?> OfClasses = new();
    private static readonly ConditionalWeakTable<object, string> OfPreviewed = [];

    /// <summary>The position has no line. It is null unless the element is the root of a XAML file.</summary>
    public static SourcePosition? PositionOf(object element)
    {
        var file = OfPreviewed.TryGetValue(element, out var own) ? own : OfClasses.GetOrAdd(element.GetType(), Find);
        return file is null ? null : new SourcePosition { File = file };
    }

    /// <summary>Finds the view around an element. It is null where Avalonia has positions of its own.</summary>
    public static SourcePosition? Around(StyledElement element)
    {
        for (var current = element; current is not null && !Internals.RecordsSources; current = current.Parent)
        {
            if (PositionOf(current) is { } position)
                return position;
        }
        return null;
    }

    /// <summary>The file of a style is known only if the style is not in an included one.</summary>
    public static SourcePosition? Around(StyleBase style) => StyleReader.RootOf(style) switch
    {
        { Owner: StyledElement owner } root when owner.Styles.Contains(root) => Around(owner),
        { Owner: Application app } root when app.Styles.Contains(root) && !Internals.RecordsSources => PositionOf(app),
        _ => null,
    };

    /// <summary>XAML that is compiled at run time has no symbols.</summary>
    public static void Remember(object root, string file) => OfPreviewed.AddOrUpdate(root, file);

    private static string? Find(Type type)
    {
        for (var current = type; current is not null; current = current.BaseType)
        {
            if (!Roles.IsFrameworkType(current) && Internals.PopulateMethod(current) is { } populate)
                return Symbols.MethodFiles.Of(populate);
        }
        return null;
    }
}
