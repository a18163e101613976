namespace Xamine.Probe.AvaloniaUi;

/// <summary>
/// Moves a window with our pointer once the app has called BeginMoveDrag. The system would follow the real mouse.
/// It lasts while our button is down.
/// </summary>
internal sealed class WindowDrag : IDisposable
{
    private const uint SystemCommand = 0x112;
    private const uint LeftButtonUp = 0x202;
    private const int MoveCommand = 0xF010;

    private readonly Window _pressed;
    private readonly Point _pressedAt;
    private readonly X11Desktop? _desktop;
    private Window? _asking;
    private PixelPoint _corner;

    public WindowDrag(Window pressed, Point at)
    {
        (_pressed, _pressedAt) = (pressed, at);
        _desktop = X11Desktop.Of(pressed);
        _desktop?.WatchRequests();
        if (OperatingSystem.IsWindows())
            Win32Properties.AddWndProcHookCallback(pressed, OnWindowsMessage);
    }

    /// <summary>The window that follows the pointer.</summary>
    public Window? Window { get; private set; }

    /// <summary>Where the pointer was when the window was at its first place.</summary>
    public Point Start { get; private set; }

    /// <summary>Call this after each event that the app has seen.</summary>
    public void NoticeRequest(List<Window> windows, Point at)
    {
        if (Window is not null || (_desktop?.TakeMoveRequest(windows) ?? _asking) is not { } asking)
            return;
        // A pressed window keeps the pressed point under the pointer, though the app may ask only after some moves.
        (Window, _corner, Start) = (asking, asking.Position, asking == _pressed ? _pressedAt : at);
    }

    public void MoveTo(Point at)
    {
        if (Window is not { WindowState: WindowState.Normal } window)
            return;
        window.Position = _corner + new PixelPoint((int)Math.Round(at.X - Start.X), (int)Math.Round(at.Y - Start.Y));
        _desktop?.Sync();
    }

    public void Dispose()
    {
        _desktop?.Dispose();
        if (OperatingSystem.IsWindows())
            Win32Properties.RemoveWndProcHookCallback(_pressed, OnWindowsMessage);
    }

    /// <summary>Avalonia sends the command, and then a release of the button.</summary>
    private nint OnWindowsMessage(nint window, uint message, nint wParam, nint lParam, ref bool handled)
    {
        if (message == SystemCommand && (wParam & 0xFFF0) == MoveCommand)
            (_asking, handled) = (_pressed, true);
        handled |= message == LeftButtonUp && _asking is not null;
        return 0;
    }
}
