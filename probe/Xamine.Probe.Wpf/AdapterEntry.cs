using System.Diagnostics;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;
using Xamine.Probe.Wpf;

namespace Xamine.Probe;

public sealed class AdapterEntry : IAdapterEntry
{
    private readonly Stopwatch _waited = Stopwatch.StartNew();

    /// <summary>This asks Win32, because WPF's static constructors can deadlock with the app's start-up.</summary>
    public bool IsUiRunning => Win32Windows.OfProcess().Exists(IsAppWindow);

    public void Prepare()
    {
        WineGaps.Fill();
        LogListener.Install();
    }

    public IUiService Start(ProbeSession session) => new UiService<DependencyObject>(new Adapter(session), session);

    private bool IsAppWindow(IntPtr window)
    {
        if (!Win32Windows.ClassOf(window).StartsWith("HwndWrapper[", StringComparison.Ordinal))
            return false;
        if (Win32Windows.IsWindowVisible(window))
            return true;

        // An app may start with its window hidden, but WPF also makes hidden windows for its own use.
        return _waited.ElapsedMilliseconds > 1500
            && Win32Windows.TextOf(window)
                is not ("" or "SystemResourceNotifyWindow" or "MediaContextNotificationWindow");
    }
}
