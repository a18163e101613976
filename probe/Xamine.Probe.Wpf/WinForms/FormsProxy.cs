using Xamine.Probe.Proxies;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>A control of Windows Forms, or something that one draws. Areas are on the screen, in pixels.</summary>
internal abstract class FormsProxy : Proxy<DependencyObject>
{
    /// <summary>The window that draws it and takes its input. It is zero until that window is made.</summary>
    public abstract IntPtr Handle { get; }

    public abstract Rect Area { get; }

    public virtual Rect ShownArea => Rect.Intersect(Area, User32.ShownArea(Handle));

    /// <summary>What it draws that has no control of its own.</summary>
    public virtual IEnumerable<FormsProxy> Parts => [];

    public override IEnumerable<DependencyObject> Children => Parts.Select(part => part.Element);

    public virtual FormsProxy ClickPart => this;

    public virtual bool IsModal => false;

    public virtual bool HostsWindow => false;

    public virtual ScrollState? Scroll => null;

    public virtual int SelectionLength => 0;

    /// <summary>Whether a click that it takes always raises its click event.</summary>
    public virtual bool RaisesClick => false;

    public virtual bool OpensSystemMenu => false;

    /// <summary>Returns the action that ends the subscription.</summary>
    public virtual Action OnClick(Action clicked) => throw new NotSupportedException();

    public virtual void PrepareForClick()
    {
    }

    /// <summary>Finds the innermost part that this window draws at the point. A row's box may be beside it.</summary>
    public virtual FormsProxy PartAt(IntPtr window, Point point)
    {
        bool IsThere(FormsProxy part) => !part.IsHidden && part.Handle == window && part.Area.Contains(point);
        bool HasBoxThere(FormsProxy part) => part is RowProxy { Check: { } box } && IsThere(box);
        return Parts.FirstOrDefault(part => IsThere(part) || HasBoxThere(part))?.PartAt(window, point) ?? this;
    }

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        if (Scroll is { } scroll)
            node.Extras().Scroll = scroll;
    }

    /// <summary>Performs a step that uses no pointer and no key.</summary>
    public virtual void Operate(IStep step)
    {
        if (step is not OperateStep { Operation: Operation.Reveal })
            throw Refusal("it does not support this action");
    }

    /// <summary>Leaves out the marks of access keys.</summary>
    public static string WithoutMnemonic(string? text) =>
        (text ?? "").Replace("&&", "\0").Replace("&", "").Replace('\0', '&');

    protected static Rect OnScreen(IntPtr window, System.Drawing.Rectangle area) =>
        area is { Width: > 0, Height: > 0 } && window != IntPtr.Zero
            ? new Rect(
                User32.ToScreen(window, new Point(area.Left, area.Top)),
                User32.ToScreen(window, new Point(area.Right, area.Bottom)))
            : Rect.Empty;

    /// <summary>Describes a list that scrolls by whole rows. Returns null if they all fit.</summary>
    protected static ScrollState? RowScroll(int first, int shown, int count) => count <= shown ? null : new()
    {
        Offset = new Wire.Point { Y = first },
        Viewport = new Wire.Size { Height = shown },
        Extent = new Wire.Size { Height = count },
    };

    protected static int RowOf(ScrollToStep step, int count) => (int)Math.Max(0, Math.Min(step.Offset.Y, count - 1));

    /// <summary>Runs a default action, which Windows Forms drops silently if a validation fails.</summary>
    protected void Invoke(Action action)
    {
        var wasClicked = false;
        var unsubscribe = OnClick(() => wasClicked = true);
        try
        {
            action();
        }
        finally
        {
            unsubscribe();
        }
        if (!wasClicked)
            throw Refusal("it raised no click");
    }

    protected override DependencyObject CreateElement() => new ProxyElement(this);
}
