using System.Runtime.InteropServices;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>A connection of our own to the app's X server, which sees and does what a window manager would.</summary>
internal sealed class X11Desktop : IDisposable
{
    private const string Library = "libX11.so.6";
    private const int ClientMessage = 33;
    private const nint SubstructureNotify = 1 << 19;
    private const nint SubstructureRedirect = 1 << 20;
    private const int MoveRequest = 8;
    private const int CancelRequest = 11;

    // An XEvent is 24 words. These are the places of a client message's window, its type and its third datum.
    private const int EventWords = 24;
    private const int WindowWord = 4;
    private const int TypeWord = 5;
    private const int RequestWord = 9;

    private readonly nint _display;
    private readonly nint _appDisplay;

    private X11Desktop(nint display, nint appDisplay) => (_display, _appDisplay) = (display, appDisplay);

    public bool HasWindowManager => XGetSelectionOwner(_display, Atom($"WM_S{XDefaultScreen(_display)}")) != 0;

    private nint Root => XDefaultRootWindow(_display);

    /// <summary>Returns null unless the window is on an X server.</summary>
    public static X11Desktop? Of(Window window) =>
        window.TryGetPlatformHandle()?.HandleDescriptor == "XID" && XOpenDisplay(0) is var display and not 0
            ? new(display, Internals.X11DisplayOf(window))
            : null;

    public static nint IdOf(Window window) => window.TryGetPlatformHandle()?.Handle ?? 0;

    /// <summary>Starts to collect what <see cref="TakeMoveRequest"/> returns.</summary>
    public void WatchRequests()
    {
        XSelectInput(_display, Root, SubstructureNotify);
        Sync();
    }

    /// <summary>
    /// Returns one of the windows if it has asked to follow the mouse. The window manager has heard that too, and is
    /// told to stop, because it would follow the real mouse.
    /// </summary>
    public Window? TakeMoveRequest(List<Window> windows)
    {
        Sync();
        var message = new nint[EventWords];
        while (XCheckTypedEvent(_display, ClientMessage, message))
        {
            var request = message[RequestWord];
            // Avalonia 11 sends no type on a server where no program has used the name before.
            var isRequest = message[TypeWord] == 0 || message[TypeWord] == Atom("_NET_WM_MOVERESIZE");
            if (!isRequest || request == CancelRequest
                || windows.Find(window => IdOf(window) == message[WindowWord]) is not { } asking)
            {
                continue;
            }
            message[RequestWord] = CancelRequest;
            XSendEvent(_display, Root, false, SubstructureNotify | SubstructureRedirect, message);
            Sync();
            if (request == MoveRequest)
                return asking;
        }
        return null;
    }

    public void SetState(Window window, WindowState state)
    {
        const int AtomType = 4;
        string[] names = state switch
        {
            WindowState.Minimized => ["_NET_WM_STATE_HIDDEN"],
            WindowState.Maximized => ["_NET_WM_STATE_MAXIMIZED_HORZ", "_NET_WM_STATE_MAXIMIZED_VERT"],
            _ => [],
        };
        XChangeProperty(
            _display, IdOf(window), Atom("_NET_WM_STATE"), AtomType, 32, 0, [.. names.Select(Atom)], names.Length);
    }

    public void SetBounds(Window window, PixelRect bounds) =>
        XMoveResizeWindow(_display, IdOf(window), bounds.X, bounds.Y, bounds.Width, bounds.Height);

    public void Activate(Window window)
    {
        const int RevertToParent = 2;
        XRaiseWindow(_display, IdOf(window));
        XSetInputFocus(_display, IdOf(window), RevertToParent, 0);
    }

    /// <summary>Waits until the server has done all that the app and we have asked of it.</summary>
    public void Sync()
    {
        if (_appDisplay != 0)
            XSync(_appDisplay, false);
        XSync(_display, false);
    }

    public void Dispose()
    {
        Sync();
        XCloseDisplay(_display);
    }

    private nint Atom(string name) => XInternAtom(_display, name, false);

    [DllImport(Library)]
    private static extern nint XOpenDisplay(nint name);

    [DllImport(Library)]
    private static extern void XCloseDisplay(nint display);

    [DllImport(Library)]
    private static extern void XSync(nint display, bool discards);

    [DllImport(Library)]
    private static extern int XDefaultScreen(nint display);

    [DllImport(Library)]
    private static extern nint XDefaultRootWindow(nint display);

    [DllImport(Library, CharSet = CharSet.Ansi, BestFitMapping = false)]
    private static extern nint XInternAtom(nint display, string name, bool onlyIfExists);

    [DllImport(Library)]
    private static extern nint XGetSelectionOwner(nint display, nint selection);

    [DllImport(Library)]
    private static extern void XSelectInput(nint display, nint window, nint mask);

    [DllImport(Library)]
    private static extern bool XCheckTypedEvent(nint display, int type, [Out] nint[] message);

    [DllImport(Library)]
    private static extern void XSendEvent(nint display, nint window, bool propagates, nint mask, nint[] message);

    [DllImport(Library)]
    private static extern void XChangeProperty(
        nint display, nint window, nint property, nint type, int format, int mode, nint[] data, int count);

    [DllImport(Library)]
    private static extern void XMoveResizeWindow(nint display, nint window, int x, int y, int width, int height);

    [DllImport(Library)]
    private static extern void XRaiseWindow(nint display, nint window);

    [DllImport(Library)]
    private static extern void XSetInputFocus(nint display, nint window, int revertTo, nint time);
}
