using System.Runtime.CompilerServices;

namespace Xamine.Probe.Wpf.WinForms;

internal sealed class GridRowProxy(GridProxy grid, int index)
    : RowProxy(grid, grid, index, typeof(Forms.DataGridViewRow), grid.AreaOfRow)
{
    private readonly ConditionalWeakTable<Forms.DataGridViewColumn, GridCellProxy> _cells = new();

    public override string? Text => null;

    public override IEnumerable<FormsProxy> Parts =>
        Exists ? grid.Columns.Where(column => column.Displayed).Select(CellIn) : [];

    public FormsProxy CellIn(Forms.DataGridViewColumn column) =>
        _cells.GetValue(column, _ => new GridCellProxy(this, grid, Index, column));
}
