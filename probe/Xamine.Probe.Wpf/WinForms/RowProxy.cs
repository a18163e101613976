namespace Xamine.Probe.Wpf.WinForms;

/// <summary>The row at one position of a list.</summary>
internal class RowProxy(FormsProxy holder, RowsProxy list, int index, Type type, Func<int, Rect> area)
    : PartProxy(holder)
{
    private CheckProxy? _check;

    public int Index => index;

    public override Type Type => type;

    public override Rect Area => Exists ? area(index) : Rect.Empty;

    public override object? Subject => Exists ? list.DataAt(index) : null;

    public override object RowItem => Subject ?? index;

    public override string? Text => Exists ? string.Join("  ", list.TextsAt(index)) : null;

    public CheckProxy? Check => Exists && list.HasCheckBoxes ? _check ??= list.CreateCheck(this) : null;

    public override IEnumerable<FormsProxy> Parts => Check is { } box ? [box] : [];

    protected override bool Exists => index < list.Count;

    public override void PrepareForClick() => list.PrepareForClick(index);

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        DescribeRow(node, index, list.IsSelected(index));
    }

    public override void Operate(IStep step)
    {
        if (step is OperateStep { Operation: Operation.Reveal })
            list.Reveal(index);
        else
            base.Operate(step);
    }
}
