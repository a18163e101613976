using System.Collections.Concurrent;
using Avalonia.LogicalTree;
using Xamine.Probe.Elements;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>What is the same for every grid package.</summary>
internal static class Grids
{
    private static readonly ConcurrentDictionary<Type, IGridAccess?> Known = new();

    public static bool IsGrid(StyledElement element) => Roles.Of(element) == Role.DataGrid;

    /// <summary>Returns null for an element that is neither a grid nor a part of one.</summary>
    public static IGridAccess? AccessTo(StyledElement element) => Known.GetOrAdd(element.GetType(), Find);

    public static void Describe(Control control, Node node, SecretDetector detector)
    {
        if (AccessTo(control) is not { } access)
            return;
        access.Describe(control, node);
        switch (Roles.Of(control))
        {
            case Role.DataGrid:
                node.Extras().ItemCount = (uint)access.Items(control).Count;
                node.Extras().Columns = [.. access.Columns(control).Select((own, at) => NameOf(own, at, detector))];
                break;
            case Role.DataItem:
                node.SetSelected(control.Classes.Contains(":selected"));
                node.Extras().Row = access.IndexOf(control) is >= 0 and var row ? (uint)row : null;
                break;
            case Role.Cell or Role.HeaderItem when access.ColumnOf(control) is var (column, index):
                node.Extras().Column = new Column { Name = NameOf(column, index, detector), Index = (uint)index };
                break;
        }
    }

    public static string NameOf(object column, int index, SecretDetector detector) =>
        Internals.Get<object>(column, "Header") switch
        {
            Control header => header.GetSelfAndLogicalDescendants().OfType<TextBlock>()
                .Select(block => detector.Text(block, TextBlock.TextProperty))
                .FirstOrDefault(ButtonNames.IsReadable),
            string { Length: > 0 } text => column is AvaloniaObject ? detector.Header(column) : text,
            _ => null,
        }
        ?? NodeFacts.NonEmpty(Internals.Get<string>(column, "SortMemberPath"))
        ?? (Internals.Get<object>(column, "Binding") is { } binding && Internals.IsBinding(binding)
            ? NodeFacts.NonEmpty(Internals.Parts(binding).Path)
            : null)
        ?? $"Column {index + 1}";

    public static Dictionary<int, Control> Rows(StyledElement grid) => TemplateParts.Of(grid)
        .SelectMany(part => part.GetVisualChildren().OfType<Control>())
        .Where(row => row.IsVisible && Roles.Of(row) == Role.DataItem)
        .DistinctBy(AccessTo(grid)!.IndexOf)
        .ToDictionary(AccessTo(grid)!.IndexOf);

    public static void RevealColumn(StyledElement grid, int index)
    {
        var access = AccessTo(grid);
        if (access?.Columns(grid).ElementAtOrDefault(index) is { } column)
            access.RevealColumn(grid, column);
    }

    private static IGridAccess? Find(Type type)
    {
        for (var current = type; current is not null; current = current.BaseType)
        {
            if (!Roles.IsFrameworkType(current))
                continue;
            return current.Name.StartsWith("TreeDataGrid", StringComparison.Ordinal) ? new TreeDataGrids()
                : current.Name.StartsWith("DataGrid", StringComparison.Ordinal) ? new DataGrids()
                : null;
        }
        return null;
    }
}
