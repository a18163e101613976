namespace Xamine.Probe.Wpf.WinForms;

internal sealed class GridHeaderProxy(GridProxy grid, Forms.DataGridViewColumn column) : PartProxy(grid)
{
    public override Type Type => column.GetType();

    public override object Subject => column;

    public override string Text => column.HeaderText;

    public override Rect Area => grid.AreaOf(-1, column);

    protected override bool Exists => column.DataGridView == grid.Grid;

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        node.Extras().Column = grid.Describe(column);
        node.SetSorted(column.HeaderCell.SortGlyphDirection);
    }
}
