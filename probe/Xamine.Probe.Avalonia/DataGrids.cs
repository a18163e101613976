using System.Collections;
using Avalonia.Layout;
using static Xamine.Probe.AvaloniaUi.Internals;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>The DataGrid is a package of its own, which the probe cannot reference.</summary>
internal sealed class DataGrids : IGridAccess
{
    public IList Items(StyledElement grid) => Get<IEnumerable>(grid, "CollectionView") switch
    {
        IList list => list,
        { } view => view.Cast<object>().ToList(),
        null => Array.Empty<object>(),
    };

    public object? DataOf(object? item) => item;

    public uint? LevelOf(object? item) => null;

    public int IndexOf(Control row) => Get<int>(row, "Index");

    public Func<int, bool> Selection(StyledElement grid)
    {
        var items = Items(grid);
        var selected = new HashSet<object>(
            Get<IEnumerable>(grid, "SelectedItems")?.Cast<object>() ?? [], ReferenceEqualityComparer.Instance);
        return index => items[index] is { } item && selected.Contains(item);
    }

    public IEnumerable<object> Columns(StyledElement grid) => (Get<IEnumerable>(grid, "Columns")?.Cast<object>() ?? [])
        .Where(column => Get<bool>(column, "IsVisible"))
        .OrderBy(column => Get<int>(column, "DisplayIndex"));

    // The grid fills the room beside and before its columns with two that are not the app's.
    public (object Column, int Index)? ColumnOf(Control part) =>
        Get<object>(part, "OwningColumn") is { } column && column.GetType().Name != "DataGridFillerColumn"
        && Get<bool>(column, "IsVisible")
            ? (column, Get<int>(column, "DisplayIndex"))
            : null;

    public ItemColumn? ValueOf(object column, string name, Secrets secrets) =>
        Get<object>(column, "Binding") is { } binding ? ItemReader.Column(binding, name) : null;

    public void Describe(Control part, Node node)
    {
        switch (Roles.Of(part))
        {
            case Role.TreeItem:
                node.Extras().Level = (uint)Get<int>(part, "Level");
                break;
            case Role.Cell:
                node.Set(State.ReadOnly, Get<bool>(Get<object>(part, "OwningColumn"), "IsReadOnly"));
                break;
            case Role.HeaderItem:
                node.Set(State.Ascending, part.Classes.Contains(":sortascending"));
                node.Set(State.Descending, part.Classes.Contains(":sortdescending"));
                break;
        }
    }

    public bool? IsExpanded(Control part) =>
        Get<object>(part, "RowGroupInfo") is { } group ? Get<bool>(group, "IsVisible") : null;

    public void SetExpanded(Control part, bool expanded) => Call(part, "ToggleExpandCollapse", expanded, true);

    public void RevealItem(StyledElement grid, int index) => Call(grid, "ScrollIntoView", Items(grid)[index], null);

    public void RevealColumn(StyledElement grid, object column) => Call(grid, "ScrollIntoView", null, column);

    public static bool IsGrid(StyledElement element) => Grids.IsGrid(element) && Grids.AccessTo(element) is DataGrids;

    /// <summary>The grid does not answer a request to bring a cell into view.</summary>
    public static void RevealCell(Control cell)
    {
        if (Get<Control>(cell, "OwningGrid") is { } grid)
            Call(grid, "ScrollIntoView", cell.DataContext, Get<object>(cell, "OwningColumn"));
    }

    public bool CommitEdit(Control cell) =>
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
