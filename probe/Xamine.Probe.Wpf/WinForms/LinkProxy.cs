namespace Xamine.Probe.Wpf.WinForms;

/// <summary>A LinkLabel, of which only the linked text takes a click.</summary>
internal sealed class LinkProxy(Forms.LinkLabel label) : ControlProxy(label)
{
    private const int SampleDistance = 4;
    private TextProxy? _link;

    public override bool RaisesClick => true;

    public override FormsProxy ClickPart => _link ??= new TextProxy(this, () => null, PointOfFirstLink);

    public override Action OnClick(Action clicked)
    {
        Forms.LinkLabelLinkClickedEventHandler handler = (_, _) => clicked();
        label.LinkClicked += handler;
        return () => label.LinkClicked -= handler;
    }

    public override void Operate(IStep step)
    {
        if (step is OperateStep { Operation: Operation.Invoke })
            Invoke(((Forms.IButtonControl)label).PerformClick);
        else
            base.Operate(step);
    }

    private Rect PointOfFirstLink()
    {
        var isLink = FormsInternals.LinkTest(label);
        for (var y = SampleDistance; y < label.Height; y += SampleDistance)
        {
            for (var x = SampleDistance; x < label.Width; x += SampleDistance)
            {
                if (isLink(x, y))
                    return OnScreen(Handle, new(x, y, 1, 1));
            }
        }
        return Area;
    }
}
