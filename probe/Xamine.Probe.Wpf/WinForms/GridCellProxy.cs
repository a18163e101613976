namespace Xamine.Probe.Wpf.WinForms;

internal sealed class GridCellProxy(GridRowProxy holder, GridProxy grid, int row, Forms.DataGridViewColumn column)
    : PartProxy(holder)
{
    private CellControlProxy? _control;
    private CheckProxy? _check;

    public override Type Type => typeof(Forms.DataGridViewCell);

    public override Rect Area => grid.AreaOf(row, column);

    public override string? Text =>
        Exists && Cell is not Forms.DataGridViewCheckBoxCell && Editor is null ? grid.TextAt(row, column) : null;

    public override IEnumerable<FormsProxy> Parts => Exists && Cell is Forms.DataGridViewCheckBoxCell
        ? [_check ??= new CheckProxy(this, IsChecked, ContentArea)]
        : [];

    public override IEnumerable<DependencyObject> Children =>
        Editor is { } editor ? [ControlProxy.Of(editor).Element] : base.Children;

    protected override bool Exists => column.DataGridView == grid.Grid && row < grid.Count;

    private Forms.DataGridViewCell Cell => grid.Grid[column.Index, row];

    private Forms.Control? Editor => Exists && Cell.IsInEditMode ? grid.Grid.EditingControl : null;

    public override FormsProxy PartAt(IntPtr window, Point point) =>
        Cell is Forms.DataGridViewButtonCell or Forms.DataGridViewLinkCell
            ? _control ??= new CellControlProxy(this)
            : base.PartAt(window, point);

    public override bool HoldsSecret(Secrets secrets) =>
        new[] { column.Name, column.HeaderText, column.DataPropertyName }.Any(secrets.IsSecret);

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        node.Extras().Column = grid.Describe(column);
        node.Set(State.ReadOnly, Cell.ReadOnly);
    }

    public override void Operate(IStep step)
    {
        if (step is OperateStep { Operation: Operation.Commit })
            GridProxy.Commit(grid.Grid);
        else if (step is OperateStep { Operation: Operation.Focus })
            grid.Operate(step);
        else
            base.Operate(step);
    }

    private bool? IsChecked() => Cell.EditedFormattedValue is Forms.CheckState.Indeterminate
        ? null
        : Cell.EditedFormattedValue is true or Forms.CheckState.Checked;

    private Rect ContentArea()
    {
        var content = Cell.ContentBounds;
        content.Offset(grid.Grid.GetCellDisplayRectangle(column.Index, row, cutOverflow: false).Location);
        return Rect.Intersect(OnScreen(Handle, content), Area);
    }
}
