using System.Runtime.CompilerServices;
using Xamine.Probe.Proxies;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

internal sealed class ToolStripItemProxy(Forms.ToolStripItem item) : FormsProxy
{
    private static readonly ConditionalWeakTable<Forms.ToolStripItem, ToolStripItemProxy> Proxies = new();

    public override Type Type => item.GetType();

    public override object Subject => item;

    public override IntPtr Handle => item.GetCurrentParent() is { } strip ? ControlProxy.Of(strip).Handle : IntPtr.Zero;

    public override Rect Area => OnScreen(Handle, item.Bounds);

    public override DependencyObject? Parent =>
        (item.Owner ?? item.GetCurrentParent()) is { } strip ? ControlProxy.Of(strip).Element : null;

    public override IEnumerable<DependencyObject> Children =>
        Menu is { } menu and not Forms.ToolStripOverflow ? [ControlProxy.Of(menu).Element] : [];

    public override string? Name => item.Name is { Length: > 0 } name ? name : null;

    public override string Text => WithoutMnemonic(item.Text);

    public override bool IsHidden => !item.Visible || !Win32Windows.IsWindowVisible(Handle);

    public override bool IsEnabled => item.Enabled && !User32.IsInDisabledChild(Handle);

    public override bool RaisesClick => item is Forms.ToolStripButton or Forms.ToolStripMenuItem && Menu is null;

    public override IProxyItems<DependencyObject>? Items =>
        Menu is { } menu ? new MenuItems<DependencyObject>(ToolStripProxy.ItemsOf(menu.Items)) : null;

    // Reading the drop-down of an item that has none would create it.
    private Forms.ToolStripDropDown? Menu =>
        item is Forms.ToolStripDropDownItem { HasDropDownItems: true } owner ? owner.DropDown : null;

    public static ToolStripItemProxy Of(Forms.ToolStripItem item) => Proxies.GetValue(item, own => new(own));

    /// <summary>Returns null for an item that shows no check mark.</summary>
    public static bool? CheckOf(Forms.ToolStripItem item) => item switch
    {
        Forms.ToolStripMenuItem own when own.CheckOnClick || own.Checked => own.Checked,
        Forms.ToolStripButton own when own.CheckOnClick || own.Checked => own.Checked,
        _ => null,
    };

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        if (Shown(item.ToolTipText, secret) is { } tip && tip != node.Text)
            node.Extras().Tip = tip;
        if (CheckOf(item) is { } isChecked)
            node.SetChecked(isChecked);
        if (Menu is { } menu)
            node.SetExpanded(menu.Visible);
    }

    public override Action OnClick(Action clicked)
    {
        EventHandler handler = (_, _) => clicked();
        item.Click += handler;
        return () => item.Click -= handler;
    }

    public override void Operate(IStep step)
    {
        if (step is OperateStep { Operation: Operation.Expand } && item is Forms.ToolStripDropDownItem closed)
            closed.ShowDropDown();
        else if (step is OperateStep { Operation: Operation.Collapse } && item is Forms.ToolStripDropDownItem open)
            open.HideDropDown();
        else if (step is OperateStep { Operation: Operation.Invoke })
            Invoke(item.PerformClick);
        else
            base.Operate(step);
    }
}
