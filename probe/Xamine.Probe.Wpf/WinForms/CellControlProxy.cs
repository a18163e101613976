namespace Xamine.Probe.Wpf.WinForms;

/// <summary>The button or link that fills a cell. A click that is meant for the row must avoid it.</summary>
internal sealed class CellControlProxy(FormsProxy cell) : PartProxy(cell)
{
    private readonly FormsProxy _cell = cell;

    public override Type Type => typeof(Button);

    public override DependencyObject Owner => _cell.Element;

    public override Rect Area => _cell.Area;
}
