using System.Runtime.CompilerServices;
using Xamine.Probe.Proxies;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>A NotifyIcon. It gets the messages that the shell would send.</summary>
internal sealed class TrayIconProxy(Forms.NotifyIcon icon) : SystemMenu<DependencyObject>(null)
{
    private const int TrayMessage = 0x800;
    private static readonly ConditionalWeakTable<Forms.NotifyIcon, TrayIconProxy> Proxies = new();

    public override Type Type => icon.GetType();

    public override object Subject => icon;

    public override string Text => icon.Text;

    protected override IEnumerable<object>? Entries =>
        icon.ContextMenuStrip is { } menu ? ToolStripProxy.Choices(menu.Items) : null;

    protected override bool IsOpen => icon.ContextMenuStrip is { Visible: true };

    private static IEnumerable<Forms.NotifyIcon> Icons => Win32Windows.OfThread()
        .Select(FormsInternals.IconWith)
        .OfType<Forms.NotifyIcon>()
        .Where(each => each is { Visible: true, Icon: not null })
        .Reverse();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static List<DependencyObject> OfThread() =>
        [.. Icons.Select(each => Proxies.GetValue(each, own => new(own)).Element)];

    public static bool Shows(Forms.ToolStripDropDown menu) => Icons.Any(each => each.ContextMenuStrip == menu);

    protected override Action Click(ClickStep click)
    {
        var window = Win32Windows.OfThread().Find(each => FormsInternals.IconWith(each) == icon);
        return () =>
        {
            for (var done = 0; done < click.Count; done++)
            {
                User32.SendMessage(window, TrayMessage, 0, FormsMouse.PressMessage(click.Button, done));
                User32.SendMessage(window, TrayMessage, 0, FormsMouse.ReleaseMessage(click.Button));
            }
        };
    }

    protected override void Open() => icon.ContextMenuStrip?.Show(Forms.Cursor.Position);

    protected override void Close() => icon.ContextMenuStrip?.Close(Forms.ToolStripDropDownCloseReason.ItemClicked);

    protected override SystemMenu<DependencyObject> CreateItem(object entry) =>
        new TrayItemProxy((Forms.ToolStripItem)entry, this);

    protected override DependencyObject CreateElement() => new ProxyElement(this);
}
