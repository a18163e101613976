using Xamine.Probe.Proxies;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>An item of a NotifyIcon's menu.</summary>
internal sealed class TrayItemProxy(Forms.ToolStripItem item, SystemMenu<DependencyObject> menu)
    : SystemMenu<DependencyObject>(menu)
{
    public override Type Type => item.GetType();

    public override object Subject => item;

    public override string? Name => item.Name is { Length: > 0 } name ? name : null;

    public override string Text => FormsProxy.WithoutMnemonic(item.Text);

    protected override IEnumerable<object>? Entries =>
        Submenu is { } submenu ? ToolStripProxy.Choices(submenu.DropDownItems) : null;

    protected override bool IsOpen => Submenu is { DropDown.Visible: true };

    protected override bool IsOwnEnabled => item.Enabled;

    protected override bool? IsChecked => ToolStripItemProxy.CheckOf(item);

    private Forms.ToolStripDropDownItem? Submenu =>
        item is Forms.ToolStripDropDownItem { HasDropDownItems: true } owner ? owner : null;

    protected override Action Click(ClickStep click) => item.PerformClick;

    protected override void Open() => Submenu?.ShowDropDown();

    protected override void Close() => Submenu?.HideDropDown();

    protected override SystemMenu<DependencyObject> CreateItem(object entry) =>
        new TrayItemProxy((Forms.ToolStripItem)entry, this);

    protected override DependencyObject CreateElement() => new ProxyElement(this);
}
