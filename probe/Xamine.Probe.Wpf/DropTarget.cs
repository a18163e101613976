using System.Runtime.InteropServices;
using System.Windows.Interop;
using System.Windows.Threading;

namespace Xamine.Probe.Wpf;

/// <summary>The IDropTarget that a window of this process has registered with OLE.</summary>
internal sealed class DropTarget
{
    private static readonly TimeSpan OtherThreadsAnswerWithin = TimeSpan.FromSeconds(2);

    private static readonly RoutedEvent[] Arrivals =
        [DragDrop.PreviewDragEnterEvent, DragDrop.PreviewDragOverEvent, DragDrop.PreviewDropEvent];

    private DropTarget(IntPtr window) => Window = window;

    private delegate int WithData(IntPtr self, IntPtr data, int keys, long point, ref int effect);

    private delegate int WithoutData(IntPtr self, int keys, long point, ref int effect);

    private delegate int WithNothing(IntPtr self);

    public IntPtr Window { get; }

    /// <summary>The element at which WPF raised the last call's event.</summary>
    public DependencyObject? Receiver { get; private set; }

    /// <summary>The first exception of a handler. OLE gets an error code in its place, and the app nothing.</summary>
    public Exception? Thrown { get; private set; }

    /// <summary>Finds the target of the innermost window at the point that has one.</summary>
    public static DropTarget? At(IntPtr top, Point point)
    {
        var window = Win32Frames.InnermostAt(top, point);
        while (window != top && InterfaceOf(window) == IntPtr.Zero && window != IntPtr.Zero)
            window = Win32Frames.ParentOf(window);
        return InterfaceOf(window) == IntPtr.Zero ? null : new DropTarget(window);
    }

    /// <summary>Returns a method of a COM interface by its position, of which IUnknown has the first three.</summary>
    public static TMethod MethodOf<TMethod>(IntPtr self, int slot) => Marshal.GetDelegateForFunctionPointer<TMethod>(
        Marshal.ReadIntPtr(Marshal.ReadIntPtr(self), slot * IntPtr.Size));

    public void Enter(IntPtr data, int keys, Point point, int allowed) =>
        Call(self => MethodOf<WithData>(self, 3)(self, data, keys, Packed(point), ref allowed));

    public int Over(int keys, Point point, int effect) =>
        Call(self => MethodOf<WithoutData>(self, 4)(self, keys, Packed(point), ref effect)) ? effect : 0;

    public void Leave() => Call(self => MethodOf<WithNothing>(self, 5)(self));

    public int Drop(IntPtr data, int keys, Point point, int effect) =>
        Call(self => MethodOf<WithData>(self, 6)(self, data, keys, Packed(point), ref effect)) ? effect : 0;

    private static IntPtr InterfaceOf(IntPtr window) => Win32Frames.GetProp(window, "OleDropTargetInterface");

    private static long Packed(Point point) => ((long)Math.Round(point.Y) << 32) | (uint)(int)Math.Round(point.X);

    /// <summary>Runs on the window's own thread, and returns whether the call succeeded.</summary>
    private bool Call(Func<IntPtr, int> method)
    {
        var source = PresentationSource.CurrentSources.OfType<HwndSource>()
            .FirstOrDefault(each => !each.IsDisposed && each.Handle == Window);
        var hasSucceeded = false;
        void Run()
        {
            // The window may have closed, and its interface with it.
            if (InterfaceOf(Window) is var self && self == IntPtr.Zero)
                return;
            var root = source?.RootVisual as UIElement;
            var note = new DragEventHandler((_, e) => Receiver = e.OriginalSource as DependencyObject);
            Receiver = null;
            Array.ForEach(Arrivals, raised => root?.AddHandler(raised, note, handledEventsToo: true));
            var result = method(self);
            Array.ForEach(Arrivals, raised => root?.RemoveHandler(raised, note));
            Thrown ??= Marshal.GetExceptionForHR(result);
            hasSucceeded = result == 0;
        }

        if (source is not null && !source.CheckAccess())
            source.Dispatcher.Invoke(DispatcherPriority.Input, OtherThreadsAnswerWithin, new Action(Run));
        else if (Win32Windows.OfThread().Contains(Win32Frames.RootOf(Window)))
            Run();
        return hasSucceeded;
    }
}
