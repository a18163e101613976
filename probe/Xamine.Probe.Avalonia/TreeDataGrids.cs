using System.Collections;
using System.Globalization;
using static Xamine.Probe.AvaloniaUi.Internals;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>The TreeDataGrid is a package of its own, which the probe cannot reference.</summary>
internal sealed class TreeDataGrids : IGridAccess
{
    private const int MaxStepsOfAColumn = 8;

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

    public ItemColumn? ValueOf(object column, string name, Secrets secrets)
    {
        var inner = Get<object>(column, "Inner") ?? column;
        if (Get<Delegate>(inner, "ValueSelector") is not { } select)
            return null;
        var format = Get<string>(Get<object>(inner, "Options"), "StringFormat") ?? "{0}";
        string Text(object? item)
        {
            var text = string.Format(CultureInfo.CurrentCulture, format, select.DynamicInvoke(item));
            return IsSecret(name, text, item, secrets) ? Protocol.Redacted : text;
        }
        return new ItemColumn(name, "", Text);
    }

    /// <summary>A column's getter is compiled, so no binding tells which member a text cell shows.</summary>
    public static bool ShowsSecret(Control cell, Secrets secrets) =>
        Grids.AccessTo(cell) is TreeDataGrids grid
        && Get<object>(cell, "Value") is string text
        && IsSecret(Get<string>(grid.ColumnOf(cell)?.Column, "Header"), text, cell.DataContext, secrets);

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

    public void RevealItem(StyledElement grid, int index)
    {
        if (Get<object>(grid, "RowsPresenter") is { } presenter)
            Call(presenter, "BringIntoView", index, null);
    }

    // The presenter's own way to bring a cell into view leaves a second copy of the cell behind.
    public void RevealColumn(StyledElement grid, object column)
    {
        var columns = Columns(grid).ToList();
        var wanted = columns.IndexOf(column);
        for (var turn = 0; turn < columns.Count * MaxStepsOfAColumn; turn++)
        {
            var cells = Grids.Rows(grid).Values.Take(1).SelectMany(row => row.GetVisualDescendants().OfType<Control>());
            var shown = cells.Where(cell => cell.IsVisible && Roles.Of(cell) == Role.Cell)
                .Select(cell => ColumnOf(cell)?.Index).OfType<int>().ToList();
            if (shown.Count == 0 || shown.Contains(wanted) || Scrolling.StateOf(grid) is not { } scroll)
                return;
            var step = scroll.Viewport.Width / 2 * (wanted < shown.Min() ? -1 : 1);
            Scrolling.ScrollTo(grid, new Point(scroll.Offset.X + step, scroll.Offset.Y));
            (grid as Control)?.UpdateLayout();
        }
    }

    private static bool IsSecret(string? header, string text, object? item, Secrets secrets) =>
        secrets.IsSecret(header) || SecretText.IsIn(text, SecretText.ComputedBy(item, secrets));

    private object? ItemOf(Control row) =>
        Roles.Of(row) == Role.DataItem && Get<IList>(row, "Rows") is { } rows
        && IndexOf(row) is >= 0 and var index && index < rows.Count
            ? rows[index]
            : null;
}
