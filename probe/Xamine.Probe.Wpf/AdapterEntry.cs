using System.Diagnostics;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;
using Xamine.Probe.Wpf;

namespace Xamine.Probe;

public sealed class AdapterEntry : IAdapterEntry
{
    private const int IdleForMs = 500;
    private readonly Stopwatch _waited = Stopwatch.StartNew();
    private readonly Stopwatch _idle = new();

    /// <summary>This asks Win32, because WPF's static constructors can deadlock with the app's start-up.</summary>
    public bool IsUiRunning
    {
        get
        {
            var own = Win32Windows.OfProcess().FindAll(
                window => Win32Windows.ClassOf(window).StartsWith("HwndWrapper[", StringComparison.Ordinal));
            return own.Exists(IsAppWindow) || HasStayedIdle(own);
        }
    }

    public void Prepare()
    {
        WineGaps.Fill();
        LogListener.Install();
    }

    public IUiService Start(ProbeSession session) => new UiService<DependencyObject>(new Adapter(session), session);

    /// <summary>An app may start with its window hidden, but WPF also makes hidden windows for its own use.</summary>
    private bool IsAppWindow(IntPtr window) =>
        Win32Windows.IsWindowVisible(window)
        || (_waited.ElapsedMilliseconds > 1500
            && Win32Windows.TextOf(window)
                is not ("" or "SystemResourceNotifyWindow" or "MediaContextNotificationWindow"));

    /// <summary>An app that is in the tray, or has WPF only in forms, has started once it stays idle.</summary>
    private bool HasStayedIdle(List<IntPtr> windows)
    {
        if (!windows.Exists(Win32Windows.Answers))
            _idle.Reset();
        else
            _idle.Start();
        return _idle.ElapsedMilliseconds > IdleForMs;
    }
}
