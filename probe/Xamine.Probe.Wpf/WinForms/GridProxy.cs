using System.Runtime.CompilerServices;

namespace Xamine.Probe.Wpf.WinForms;

internal sealed class GridProxy(Forms.DataGridView grid) : RowsProxy(grid)
{
    private readonly ConditionalWeakTable<Forms.DataGridViewColumn, GridHeaderProxy> _headers = new();

    public Forms.DataGridView Grid => grid;

    public override int Count => grid.RowCount;

    public override List<string> Headers => Columns.ConvertAll(NameOf);

    /// <summary>The columns that are not hidden, from left to right.</summary>
    public List<Forms.DataGridViewColumn> Columns =>
    [
        .. grid.Columns.Cast<Forms.DataGridViewColumn>().Where(each => each.Visible).OrderBy(each => each.DisplayIndex),
    ];

    public override IEnumerable<FormsProxy> Parts => Columns
        .Where(column => grid.ColumnHeadersVisible && column.Displayed)
        .Select(column => _headers.GetValue(column, _ => new GridHeaderProxy(this, column)))
        .Concat(Rows);

    public override ScrollState? Scroll => IsHidden
        ? null
        : RowScroll(Math.Max(0, grid.FirstDisplayedScrollingRowIndex), grid.DisplayedRowCount(false), Count);

    /// <summary>The editor is a child of its cell, and the other controls are scroll bars.</summary>
    protected override IEnumerable<Forms.Control> InnerControls => [];

    protected override IEnumerable<int> ShownIndexes
    {
        get
        {
            const Forms.DataGridViewElementStates Displayed = Forms.DataGridViewElementStates.Displayed;
            for (var row = grid.Rows.GetFirstRow(Displayed); row >= 0; row = grid.Rows.GetNextRow(row, Displayed))
                yield return row;
        }
    }

    public static string NameOf(Forms.DataGridViewColumn column) =>
        column.HeaderText is { Length: > 0 } header ? header : column.Name;

    public static FormsProxy? CellEditedBy(Forms.Control control) =>
        control.Parent?.Parent is Forms.DataGridView { CurrentCell: { OwningColumn: { } column } cell } grid
        && grid.EditingControl == control
            ? ((GridRowProxy)((GridProxy)Of(grid)).RowAt(cell.RowIndex)).CellIn(column)
            : null;

    /// <summary>Leaves the cell and comes back, because only that validates the cell and its row.</summary>
    public static void Commit(Forms.DataGridView grid)
    {
        var edited = grid.CurrentCellAddress;
        try
        {
            grid.CurrentCell = null;
        }
        catch (InvalidOperationException)
        {
            throw Refusal("the grid did not accept the value, and the cell is still being edited");
        }
        if (edited.Y >= 0 && edited.Y < grid.RowCount && grid[edited.X, edited.Y] is { Visible: true } cell)
            grid.CurrentCell = cell;
    }

    public Column Describe(Forms.DataGridViewColumn column) =>
        new() { Name = NameOf(column), Index = (uint)Columns.IndexOf(column) };

    public string TextAt(int row, Forms.DataGridViewColumn column) =>
        grid[column.Index, row].FormattedValue is (string or ValueType) and var shown ? shown.ToString() ?? "" : "";

    public Rect AreaOfRow(int row) => OnScreen(Handle, grid.GetRowDisplayRectangle(row, cutOverflow: true));

    public Rect AreaOf(int row, Forms.DataGridViewColumn column) => column.DataGridView == grid && row < Count
        ? OnScreen(Handle, grid.GetCellDisplayRectangle(column.Index, row, cutOverflow: true))
        : Rect.Empty;

    public override IEnumerable<string> TextsAt(int index) => Columns.Select(column => TextAt(index, column));

    public override object? DataAt(int index) => grid.Rows[index].DataBoundItem ?? grid.Rows[index];

    /// <summary>Unless whole rows are selected, the current row is the one that a user has chosen.</summary>
    public override bool IsSelected(int index) =>
        grid.Rows[index].Selected || grid.CurrentCell is { Selected: true } cell && cell.RowIndex == index;

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        node.Extras().Columns = Headers;
    }

    public override void Operate(IStep step)
    {
        if (step is not OperateStep { Operation: Operation.RevealColumn, Index: var index })
            base.Operate(step);
        else if (Columns.ElementAtOrDefault((int)index) is { Frozen: false } column)
            grid.FirstDisplayedScrollingColumnIndex = column.Index;
    }

    public override void Reveal(int index)
    {
        if (grid.Rows[index] is { Visible: true, Frozen: false })
            grid.FirstDisplayedScrollingRowIndex = index;
    }

    protected override FormsProxy CreateRow(int index) => new GridRowProxy(this, index);
}
