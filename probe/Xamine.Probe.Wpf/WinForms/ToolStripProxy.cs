using Xamine.Probe.Proxies;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>A menu bar, a tool bar, a status bar or an open menu.</summary>
internal sealed class ToolStripProxy(Forms.ToolStrip strip) : ControlProxy(strip)
{
    public override DependencyObject? Parent => strip switch
    {
        Forms.ToolStripDropDown { OwnerItem: { } item } => ToolStripItemProxy.Of(item).Element,
        Forms.ContextMenuStrip { Visible: true, SourceControl: { } source } => Of(source).Element,
        _ => base.Parent,
    };

    public override IEnumerable<FormsProxy> Parts =>
        strip is not Forms.ToolStripDropDown && strip.CanOverflow && strip.OverflowButton.Visible
            ? [.. ItemsOf(strip.Items), ToolStripItemProxy.Of(strip.OverflowButton)]
            : ItemsOf(strip.Items);

    public override IProxyItems<DependencyObject>? Items =>
        FormsRoles.Of(Type) == Role.Menu ? new MenuItems<DependencyObject>(ItemsOf(strip.Items)) : null;

    /// <summary>A hosted control is listed as a control.</summary>
    public static IEnumerable<Forms.ToolStripItem> Choices(Forms.ToolStripItemCollection items) => items
        .Cast<Forms.ToolStripItem>()
        .Where(item => item is { Available: true } and not (Forms.ToolStripSeparator or Forms.ToolStripControlHost));

    public static IEnumerable<FormsProxy> ItemsOf(Forms.ToolStripItemCollection items) =>
        Choices(items).Select(ToolStripItemProxy.Of);

    public override FormsProxy PartAt(IntPtr window, Point point)
    {
        var at = User32.ToClient(window, point);
        return strip.GetItemAt((int)at.X, (int)at.Y) is { } item ? ToolStripItemProxy.Of(item) : this;
    }
}
