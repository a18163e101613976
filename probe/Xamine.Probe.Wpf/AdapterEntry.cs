using System.Diagnostics;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;
using Xamine.Probe.Wpf;

namespace Xamine.Probe;

public sealed class AdapterEntry : IAdapterEntry
{
    private readonly Stopwatch _waited = Stopwatch.StartNew();

    /// <summary>This asks Win32, because WPF's static constructors can deadlock with the app's start-up.</summary>
    public bool IsUiRunning => Win32Windows.OfProcess().Exists(window =>
        Win32Windows.ClassOf(window).StartsWith("HwndWrapper[", StringComparison.Ordinal)
        && (Win32Windows.IsWindowVisible(window) || (_waited.ElapsedMilliseconds > 1500 && Win32Windows.TextOf(window) is not ("" or "SystemResourceNotifyWindow" or "MediaContextNotificationWindow"))));

    public void Prepare() => LogListener.Install();

    public IUiService Start(ProbeSession session) => new UiService<DependencyObject>(new Adapter(session), session);
}
