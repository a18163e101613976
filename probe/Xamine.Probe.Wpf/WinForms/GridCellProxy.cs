namespace Xamine.Probe.Wpf.WinForms;

internal sealed class GridCellProxy : PartProxy
{
    private readonly GridProxy _grid;
    private readonly int _row;
    private readonly Forms.DataGridViewColumn _column;
    private readonly TextProxy _text;

    public GridCellProxy(GridRowProxy holder, GridProxy grid, int row, Forms.DataGridViewColumn column)
        : base(holder)
    {
        _grid = grid;
        _row = row;
        _column = column;
        _text = new TextProxy(this, () => Exists && Cell is not Forms.DataGridViewCheckBoxCell
            ? grid.TextAt(row, column)
            : null);
    }

    public override Type Type => typeof(Forms.DataGridViewCell);

    public override Rect Area => _grid.AreaOf(_row, _column);

    public override IEnumerable<DependencyObject> Children =>
        Exists && Cell.IsInEditMode && _grid.Grid.EditingControl is { } editor
            ? [ControlProxy.Of(editor).Element]
            : [_text.Element];

    protected override bool Exists => _column.DataGridView == _grid.Grid && _row < _grid.Count;

    private Forms.DataGridViewCell Cell => _grid.Grid[_column.Index, _row];

    public override bool HoldsSecret(Secrets secrets) =>
        new[] { _column.Name, _column.HeaderText, _column.DataPropertyName }.Any(secrets.IsSecret);

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        node.Extras().Column = _grid.Describe(_column);
        node.Set(State.ReadOnly, Cell.ReadOnly);
        if (Cell is Forms.DataGridViewCheckBoxCell { EditedFormattedValue: var shown })
        {
            DescribeCheck(
                node, shown is Forms.CheckState.Indeterminate ? null : shown is true or Forms.CheckState.Checked);
        }
    }

    public override void Operate(IStep step)
    {
        if (step is OperateStep { Operation: Operation.Commit })
            GridProxy.Commit(_grid.Grid);
        else if (step is OperateStep { Operation: Operation.Focus })
            _grid.Operate(step);
        else
            base.Operate(step);
    }
}
