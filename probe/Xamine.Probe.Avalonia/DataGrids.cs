using System.Collections;
using Avalonia.Layout;
using static Xamine.Probe.AvaloniaUi.Internals;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>The DataGrid is a package of its own, which the probe cannot reference.</summary>
internal static class DataGrids
{
    public static bool IsGrid(StyledElement element) => Roles.Of(element) == Role.DataGrid;

    public static void Describe(Control control, Node node)
    {
        switch (Roles.Of(control))
        {
            case Role.DataGrid:
                node.Extras().ItemCount = (uint)Items(control).Count;
                break;
            case Role.DataItem:
                node.Set(State.Selectable);
                node.Set(State.Selected, control.Classes.Contains(":selected"));
                node.Extras().Row = Get<int>(control, "Index") is >= 0 and var index ? (uint)index : null;
                break;
            case Role.Cell:
                node.Set(State.ReadOnly, Get<bool>(Get<object>(control, "OwningColumn"), "IsReadOnly"));
                break;
        }
    }

    /// <summary>Returns the items in display order, after sorting and filtering.</summary>
    public static IList Items(StyledElement grid) => Get<IEnumerable>(grid, "CollectionView") switch
    {
        IList list => list,
        { } view => view.Cast<object>().ToList(),
        null => Array.Empty<object>(),
    };

    public static HashSet<object> SelectedItems(StyledElement grid) =>
        new(Get<IEnumerable>(grid, "SelectedItems")?.Cast<object>() ?? [], ReferenceEqualityComparer.Instance);

    public static Dictionary<int, Control> Rows(StyledElement grid) => TemplateParts.Of(grid)
        .SelectMany(part => part.GetVisualChildren().OfType<Control>())
        .Where(row => row.IsVisible && Roles.Of(row) == Role.DataItem)
        .DistinctBy(row => Get<int>(row, "Index"))
        .ToDictionary(row => Get<int>(row, "Index"));

    /// <summary>Lists the visible columns from left to right, each with its binding or a sample cell.</summary>
    public static IEnumerable<(string Header, object? Binding, Control? Cell)> Columns(
        StyledElement grid, Control? sampleRow, SecretDetector detector)
    {
        var parts = sampleRow?.GetVisualDescendants().OfType<Control>() ?? [];
        var cells = parts.Where(cell => Roles.Of(cell) == Role.Cell).ToList();
        return (Get<IEnumerable>(grid, "Columns")?.Cast<object>() ?? [])
            .Where(column => Get<bool>(column, "IsVisible"))
            .OrderBy(column => Get<int>(column, "DisplayIndex"))
            .Select(column => (
                Get<TextBlock>(column, "Header") is { } block
                    ? detector.Text(block, TextBlock.TextProperty) ?? ""
                    : detector.Header(column) ?? "",
                Get<object>(column, "Binding"),
                cells.Find(cell => Get<object>(cell, "OwningColumn") == column)));
    }

    public static void RevealItem(StyledElement grid, int index) =>
        Call(grid, "ScrollIntoView", Items(grid)[index], null);

    /// <summary>The grid does not answer a request to bring a cell into view.</summary>
    public static void RevealCell(Control cell)
    {
        if (Get<Control>(cell, "OwningGrid") is { } grid)
            Call(grid, "ScrollIntoView", cell.DataContext, Get<object>(cell, "OwningColumn"));
    }

    public static bool CommitEdit(Control cell) =>
        Get<Control>(cell, "OwningGrid") is not { } grid || Call(grid, "CommitEdit") is not false;

    public static (Vector Offset, Size Extent, Size Viewport) ScrollRange(StyledElement element)
    {
        if (!IsGrid(element) || element is not Control grid)
            return default;
        var bars = TemplateParts.Of(grid).OfType<ScrollBar>().ToList();
        (double Offset, double Range) Axis(Orientation orientation) =>
            bars.Find(bar => bar.Orientation == orientation) is { IsVisible: true } bar
                ? (bar.Value, bar.Maximum)
                : default;
        var (x, y) = (Axis(Orientation.Horizontal), Axis(Orientation.Vertical));
        return (new Vector(x.Offset, y.Offset), grid.Bounds.Size + new Size(x.Range, y.Range), grid.Bounds.Size);
    }

    public static void ScrollBy(StyledElement grid, Vector distance) => Call(grid, "UpdateScroll", -distance);
}
