using System.Windows.Interop;

namespace Xamine.Probe.Wpf;

/// <summary>While one of our buttons is down, the real mouse must neither steer the drag nor take a drop.</summary>
internal sealed class MouseGrab : IDisposable
{
    private const int MouseMove = 0x200;
    private const int MouseLeave = 0x2A3;
    private readonly HwndSource? _source;
    private readonly Visual _window;
    private readonly HwndSourceHook _hook = IgnoreRealMouse;

    public MouseGrab(Visual window)
    {
        _window = window;
        _source = PresentationSource.FromVisual(window) as HwndSource;
        _source?.AddHook(_hook);
        DragDrop.AddPreviewQueryContinueDragHandler(window, CancelSystemDrag);
    }

    /// <summary>Raised with the window in which a drag and drop has been cancelled.</summary>
    public static event Action<DependencyObject>? DragCancelled;

    public void Dispose()
    {
        DragDrop.RemovePreviewQueryContinueDragHandler(_window, CancelSystemDrag);
        if (_source is { IsDisposed: false })
            _source.RemoveHook(_hook);
    }

    private static IntPtr IgnoreRealMouse(IntPtr window, int message, IntPtr wParam, IntPtr lParam, ref bool handled)
    {
        handled = message is MouseMove or MouseLeave;
        return IntPtr.Zero;
    }

    private static void CancelSystemDrag(object sender, QueryContinueDragEventArgs e)
    {
        e.Action = DragAction.Cancel;
        e.Handled = true;
        DragCancelled?.Invoke((DependencyObject)sender);
    }
}
