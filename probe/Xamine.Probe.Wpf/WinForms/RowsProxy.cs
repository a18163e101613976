using Xamine.Probe.Proxies;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>A control that shows rows. Only those that are in view are elements.</summary>
internal abstract class RowsProxy(Forms.Control control) : ControlProxy(control), IProxyItems<DependencyObject>
{
    private readonly Dictionary<int, FormsProxy> _rows = [];

    public abstract int Count { get; }

    public virtual List<string> Headers => [];

    public virtual bool HasCheckBoxes => false;

    public override IProxyItems<DependencyObject> Items => this;

    public override IEnumerable<FormsProxy> Parts => Rows;

    public IEnumerable<FormsProxy> Rows =>
        IsHidden ? [] : ShownIndexes.Where(index => index >= 0 && index < Count).Select(RowAt).ToList();

    protected abstract IEnumerable<int> ShownIndexes { get; }

    public abstract IEnumerable<string> TextsAt(int index);

    public abstract object? DataAt(int index);

    public abstract bool IsSelected(int index);

    public DependencyObject? ContainerAt(int index) =>
        !IsHidden && ShownIndexes.Contains(index) && RowAt(index) is { ShownArea.Height: > 2 } row ? row.Element : null;

    public FormsProxy RowAt(int index) => _rows.TryGetValue(index, out var row) ? row : _rows[index] = CreateRow(index);

    public override void Operate(IStep step)
    {
        if (step is RevealItemStep { Index: var index } && index < Count)
            Reveal((int)index);
        else if (step is ScrollToStep scroll && Count > 0)
            ScrollTo(RowOf(scroll, Count));
        else
            base.Operate(step);
    }

    public virtual CheckProxy? CreateCheck(RowProxy row) => null;

    public virtual void PrepareForClick(int index)
    {
    }

    public abstract void Reveal(int index);

    /// <summary>Puts this row at the top.</summary>
    protected virtual void ScrollTo(int index) => Reveal(index);

    protected abstract FormsProxy CreateRow(int index);
}
