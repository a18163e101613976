using System.Runtime.InteropServices;
using System.Windows.Interop;
using Xamine.Probe.Input;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf;

/// <summary>
/// Puts our pointer in the place of the real mouse while one of our buttons is down. The real mouse steers nothing,
/// the app reads our position as the cursor's, and a drag and drop or a window move that it starts follows ours.
/// </summary>
internal sealed class MouseGrab : IDisposable
{
    private const int MouseMove = 0x200;
    private const int MouseLeave = 0x2A3;
    private const int MoveCommand = 0xF010;
    private const int BeforeWindowProcedure = 4;

    // Native code may still be in one of these when a grab ends, so they are never collected.
    private static readonly HookProcedure OnMessageSent = BeforeMessage;
    private static readonly GetCursorPos OnGetCursorPos = ReadCursor;
    private static readonly DoDragDrop OnDoDragDrop = RunDragAndDrop;
    private static volatile MouseGrab? _current;

    private readonly Thread _thread = Thread.CurrentThread;
    private readonly List<HwndSource> _sources = [];
    private readonly HwndSourceHook _filter;
    private readonly IntPtr _pressedWindow;
    private readonly Point _pressedAt;
    private readonly IntPtr _messageHook;
    private readonly Detour? _cursor;
    private Detour? _dragDrop;
    private DragLoop? _loop;

    static MouseGrab()
    {
        // This event is internal. WPF raises it just before it calls OLE.
        var started = Array.Find(
            EventManager.GetRoutedEventsForOwner(typeof(DragDrop)) ?? [], raised => raised.Name == "DragDropStarted");
        foreach (var owner in new[] { typeof(UIElement), typeof(ContentElement), typeof(UIElement3D) })
        {
            if (started is not null)
                EventManager.RegisterClassHandler(owner, started, new RoutedEventHandler(OnDragStarted), true);
            EventManager.RegisterClassHandler(
                owner, DragDrop.PreviewQueryContinueDragEvent, new QueryContinueDragEventHandler(OnQuery), true);
        }
    }

    /// <param name="window">The window in which the button goes down.</param>
    /// <param name="position">Where it goes down, in the screen's pixels.</param>
    /// <param name="isClick">The button comes up at once, so any drag that the press starts is over at once.</param>
    public MouseGrab(IntPtr window, Point position, bool isClick)
    {
        _current?.Dispose();
        _current = this;
        _filter = Filter;
        Destination = _pressedWindow = window;
        Position = _pressedAt = position;
        IsClick = isClick;
        FilterAllWindows();
        if (isClick)
            return;
        _messageHook = SetWindowsHookEx(BeforeWindowProcedure, OnMessageSent, IntPtr.Zero, GetCurrentThreadId());
        _cursor = Detour.Install("user32.dll", "GetCursorPos", OnGetCursorPos);
    }

    private delegate IntPtr HookProcedure(int code, IntPtr wParam, IntPtr message);

    private delegate bool GetCursorPos(IntPtr point);

    private delegate int DoDragDrop(IntPtr data, IntPtr source, int allowed, out int effect);

    /// <summary>The log of the calling thread's current steps.</summary>
    [field: ThreadStatic]
    public static ReceiptLog<DependencyObject>? Log { get; set; }

    /// <summary>The pointer's position, in the screen's pixels.</summary>
    public Point Position { get; set; }

    /// <summary>The window that gets a drop, even where another of the app's windows covers it.</summary>
    public IntPtr Destination { get; set; }

    /// <summary>The buttons and modifiers that are down, as OLE states them.</summary>
    public int Keys { get; set; }

    public int Modifiers => Keys & (int)(
        DragDropKeyStates.ShiftKey | DragDropKeyStates.ControlKey | DragDropKeyStates.AltKey);

    /// <summary>The drag that has the pointer. WPF gets no mouse events meanwhile.</summary>
    public DragLoop? Loop => _loop is { HasEnded: false } ? _loop : null;

    private bool IsClick { get; }

    private static MouseGrab? OfThread => _current is { } grab && grab._thread == Thread.CurrentThread ? grab : null;

    /// <summary>Returns zero if no window of the app that takes input is there.</summary>
    public IntPtr WindowUnderPointer() => new[] { Destination, _pressedWindow }.Concat(Win32Windows.OfProcess())
        .FirstOrDefault(window => Win32Windows.IsWindowVisible(window) && User32.IsWindowEnabled(window)
            && Win32Frames.BoundsOf(window).Contains(Position));

    /// <summary>Call this before each step, because the app may have opened a window.</summary>
    public void FilterAllWindows()
    {
        var own = PresentationSource.CurrentSources.OfType<HwndSource>()
            .Where(source => source.CheckAccess() && !source.IsDisposed);
        foreach (var source in own.Except(_sources).ToList())
        {
            source.AddHook(_filter);
            _sources.Add(source);
        }
    }

    public void Dispose()
    {
        if (_current != this)
            return;
        _cursor?.Dispose();
        _dragDrop?.Dispose();
        _current = null;
        if (_messageHook != IntPtr.Zero)
            UnhookWindowsHookEx(_messageHook);
        foreach (var source in _sources.Where(source => !source.IsDisposed))
            source.RemoveHook(_filter);
    }

    /// <summary>A docking library opens a window and starts to move it within one step.</summary>
    private static IntPtr BeforeMessage(int code, IntPtr wParam, IntPtr message)
    {
        if (code >= 0 && Marshal.ReadInt32(message, 2 * IntPtr.Size) == Win32Frames.SystemCommand)
            OfThread?.FilterAllWindows();
        return CallNextHookEx(IntPtr.Zero, code, wParam, message);
    }

    private static bool ReadCursor(IntPtr point)
    {
        if (point == IntPtr.Zero || _current is not { } grab)
            return false;
        Marshal.WriteInt32(point, (int)Math.Round(grab.Position.X));
        Marshal.WriteInt32(point, sizeof(int), (int)Math.Round(grab.Position.Y));
        return true;
    }

    private static void OnDragStarted(object sender, RoutedEventArgs e)
    {
        if (OfThread is { } grab)
            grab._dragDrop ??= Detour.Install("ole32.dll", "DoDragDrop", OnDoDragDrop);
    }

    /// <summary>If OLE runs the drag after all, it would drop wherever the real mouse is.</summary>
    private static void OnQuery(object sender, QueryContinueDragEventArgs e)
    {
        if (OfThread is not { _loop: not DragAndDrop })
            return;
        e.Action = DragAction.Cancel;
        e.Handled = true;
        Log?.NoteDrag(DragState.Cancelled);
    }

    private static int RunDragAndDrop(IntPtr data, IntPtr source, int allowed, out int effect)
    {
        effect = 0;
        if (OfThread is not { } grab)
            return DragAndDrop.Cancelled;
        grab._dragDrop?.Dispose();
        grab._dragDrop = null;
        var drag = new DragAndDrop(grab, data, source, allowed);
        grab.Run(drag);
        effect = drag.Effect;
        return drag.Result;
    }

    private void Run(DragLoop loop)
    {
        if (!IsClick && Loop is null)
            (_loop = loop).Run();
    }

    private IntPtr Filter(IntPtr window, int message, IntPtr wParam, IntPtr lParam, ref bool handled)
    {
        var startsMove = message == Win32Frames.SystemCommand && (wParam.ToInt64() & 0xFFF0) == MoveCommand;
        handled = startsMove || message is MouseMove or MouseLeave;
        // A pressed window keeps the pressed point under the pointer, though the app may ask only after some moves.
        if (startsMove && !Win32Frames.IsZoomed(window))
            Run(new WindowDrag(this, window, window == _pressedWindow ? _pressedAt : Position));
        return IntPtr.Zero;
    }

    [DllImport("user32.dll", CharSet = CharSet.Unicode)]
    private static extern IntPtr SetWindowsHookEx(int kind, HookProcedure procedure, IntPtr module, uint thread);

    [DllImport("user32.dll")]
    private static extern bool UnhookWindowsHookEx(IntPtr hook);

    [DllImport("user32.dll")]
    private static extern IntPtr CallNextHookEx(IntPtr hook, int code, IntPtr wParam, IntPtr message);

    [DllImport("kernel32.dll")]
    private static extern uint GetCurrentThreadId();
}
