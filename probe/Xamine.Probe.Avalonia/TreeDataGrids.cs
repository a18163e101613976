using System.Collections;
using System.Globalization;
using static Xamine.Probe.AvaloniaUi.Internals;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>The TreeDataGrid is a package of its own, which the probe cannot reference.</summary>
internal sealed class TreeDataGrids : IGridAccess
{
    public IList Items(StyledElement grid) => Get<IList>(grid, "Rows") ?? Array.Empty<object>();

    public object? DataOf(object? item) => Get<object>(item, "Model");

    public uint? LevelOf(object? item) => (uint?)Get<int?>(item, "Indent");

    public int IndexOf(Control row) => Get<int>(row, "RowIndex");

    public Func<int, bool> Selection(StyledElement grid) => index =>
        Get<object>(grid, "RowSelection") is { } selection
        && Call(selection, "IsSelected", Call(Items(grid), "RowIndexToModelIndex", index)) is true;

    public IEnumerable<object> Columns(StyledElement grid) => Get<IEnumerable>(grid, "Columns")?.Cast<object>() ?? [];

    public (object Column, int Index)? ColumnOf(Control part)
    {
        // A cell inside an expander's cell has no presenter for a parent.
        var columns = Get<IList>(part.GetVisualParent(), "Items");
        return Get<int>(part, "ColumnIndex") is >= 0 and var index && index < columns?.Count
            ? (columns[index]!, index)
            : null;
    }

    public ItemColumn? ValueOf(object column, string name)
    {
        var inner = Get<object>(column, "Inner") ?? column;
        if (Get<Delegate>(inner, "ValueSelector") is not { } select)
            return null;
        var format = Get<string>(Get<object>(inner, "Options"), "StringFormat") ?? "{0}";
        return new ItemColumn(
            name, "", item => string.Format(CultureInfo.CurrentCulture, format, select.DynamicInvoke(item)));
    }

    public void Describe(Control part, Node node)
    {
        switch (Roles.Of(part))
        {
            case Role.DataItem:
                node.Extras().Level = LevelOf(ItemOf(part));
                break;
            case Role.Cell:
                var model = Get<object>(part, "Model");
                node.Set(State.ReadOnly, !Get<bool>(Get<object>(model, "Content") ?? model, "CanEdit"));
                if (Get<bool>(part, "IsSelected"))
                    node.SetSelected(true);
                break;
            case Role.HeaderItem:
                node.SetSorted(Get<Enum>(part, "SortDirection"));
                break;
        }
    }

    public bool? IsExpanded(Control part) =>
        ItemOf(part) is { } item && Get<bool>(item, "ShowExpander") ? Get<bool>(item, "IsExpanded") : null;

    public void SetExpanded(Control part, bool expanded) => Call(ItemOf(part)!, "set_IsExpanded", expanded);

    public bool CommitEdit(Control cell)
    {
        if (!Get<bool>(cell, "IsEditing"))
            return true;
        // The editor's bindings may wait for the focus to leave it, and a template's cell does not end its edit then.
        cell.Focus();
        Call(cell, "EndEdit");
        return !Get<bool>(cell, "IsEditing");
    }

    public void RevealItem(StyledElement grid, int index) => BringIntoView(Get<object>(grid, "RowsPresenter"), index);

    public void RevealColumn(StyledElement grid, object column)
    {
        var row = Grids.Rows(grid).Values.MinBy(each => Math.Abs(each.Bounds.Center.Y - MiddleOf(grid)));
        BringIntoView(Get<object>(row, "CellsPresenter"), Columns(grid).ToList().IndexOf(column));
    }

    /// <summary>Bringing a cell into view scrolls to its row too, so the row must be one that shows.</summary>
    private static double MiddleOf(StyledElement grid) =>
        Scrolling.StateOf(grid) is { } scroll ? scroll.Offset.Y + (scroll.Viewport.Height / 2) : 0;

    private static void BringIntoView(object? presenter, int index)
    {
        if (presenter is not null)
            Call(presenter, "BringIntoView", index, null);
    }

    private object? ItemOf(Control row) =>
        Roles.Of(row) == Role.DataItem && Get<IList>(row, "Rows") is { } rows
        && IndexOf(row) is >= 0 and var index && index < rows.Count
            ? rows[index]
            : null;
}
