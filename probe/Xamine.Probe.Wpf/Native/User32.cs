using System.Runtime.InteropServices;

namespace Xamine.Probe.Wpf.Native;

internal static class User32
{
    private const string Library = "user32.dll";

    [ThreadStatic]
    private static int[]? _pressed;

    /// <summary>The keys and buttons that stay down on this thread between calls of <see cref="SetPressed"/>.</summary>
    [field: ThreadStatic]
    public static int[]? Held { get; set; }

    /// <summary>Returns the size in pixels.</summary>
    public static Size ClientSize(IntPtr window)
    {
        var edges = new int[4];
        return GetClientRect(window, edges) ? new Size(edges[2], edges[3]) : default;
    }

    /// <summary>Returns the position on the screen, in pixels.</summary>
    public static Point ClientOrigin(IntPtr window)
    {
        // A right-to-left window counts from its right edge.
        int[] near = [0, 0], far = [(int)ClientSize(window).Width, 0];
        return ClientToScreen(window, near) && ClientToScreen(window, far)
            ? new Point(Math.Min(near[0], far[0]), near[1])
            : default;
    }

    /// <summary>Returns zero for a top-level window, even if it has an owner.</summary>
    public static IntPtr ParentOf(IntPtr window)
    {
        const int Style = -16;
        const int Child = 0x40000000;
        return (GetWindowLong(window, Style) & Child) == 0 ? IntPtr.Zero : GetParent(window);
    }

    public static IEnumerable<IntPtr> SelfAndParents(IntPtr window)
    {
        for (var current = window; current != IntPtr.Zero; current = ParentOf(current))
            yield return current;
    }

    /// <summary>The top-level window does not count, because a dialog disables it.</summary>
    public static bool IsInDisabledChild(IntPtr window) =>
        SelfAndParents(window).Any(each => !IsWindowEnabled(each) && ParentOf(each) != IntPtr.Zero);

    /// <summary>Returns the client area on the screen, in pixels.</summary>
    public static Rect ClientArea(IntPtr window) => new(ClientOrigin(window), ClientSize(window));

    /// <summary>Returns the part of the client area that the parent windows do not cut off.</summary>
    public static Rect ShownArea(IntPtr window) => window == IntPtr.Zero
        ? Rect.Empty
        : SelfAndParents(window).Select(ClientArea).Aggregate(Rect.Intersect);

    /// <summary>Returns the area on the screen, with the border, in pixels.</summary>
    public static Rect WindowArea(IntPtr window)
    {
        var edges = new int[4];
        return GetWindowRect(window, edges)
            ? new Rect(new Point(edges[0], edges[1]), new Point(edges[2], edges[3]))
            : Rect.Empty;
    }

    public static Point ToScreen(IntPtr window, Point point) => Convert(ClientToScreen, window, point);

    public static Point ToClient(IntPtr window, Point point) => Convert(ScreenToClient, window, point);

    /// <summary>Returns the window of any program that is on top at a point of the screen.</summary>
    public static IntPtr WindowAt(Point point) => WindowFromPoint(NativePoint(point));

    /// <summary>Finds the innermost visible window at a point of the screen, whatever covers them all.</summary>
    public static IntPtr InnermostAt(IntPtr window, Point point)
    {
        const int SkipInvisible = 1;
        while (ChildWindowFromPointEx(window, NativePoint(ToClient(window, point)), SkipInvisible) is var inner
            && inner != IntPtr.Zero && inner != window)
        {
            window = inner;
        }
        return window;
    }

    /// <summary>Brings a window over the others without activating it.</summary>
    public static void Raise(IntPtr window)
    {
        const int ExtendedStyle = -20;
        const int Topmost = 8;
        const int KeepPlaceAndFocus = 0x13;
        // A program in the background can pass the one in front only as a topmost window.
        var wasTopmost = (GetWindowLong(window, ExtendedStyle) & Topmost) != 0;
        SetWindowPos(window, (IntPtr)(-1), 0, 0, 0, 0, KeepPlaceAndFocus);
        if (!wasTopmost)
            SetWindowPos(window, (IntPtr)(-2), 0, 0, 0, 0, KeepPlaceAndFocus);
    }

    public static bool TakesDoubleClicks(IntPtr window)
    {
        const int ClassStyle = -26;
        const int DoubleClicks = 8;
        return (GetClassLong(window, ClassStyle) & DoubleClicks) != 0;
    }

    public static ComboBoxInfo ComboPartsOf(IntPtr box)
    {
        var info = new ComboBoxInfo { Size = Marshal.SizeOf<ComboBoxInfo>() };
        return GetComboBoxInfo(box, ref info) ? info : default;
    }

    /// <summary>Takes the first message of this kind from the queue, and returns whether there was one.</summary>
    public static bool RemoveMessage(IntPtr window, int kind) => PeekMessage(out _, window, kind, kind, 1);

    public static IntPtr SendMessage(IntPtr window, int kind, int wParam, int lParam) =>
        SendMessage(window, kind, (IntPtr)wParam, (IntPtr)lParam);

    /// <summary>Marks these keys as down for this thread, and releases those of the last call.</summary>
    public static void SetPressed(int[] virtualKeys)
    {
        var state = new byte[256];
        GetKeyboardState(state);
        foreach (var key in _pressed ?? [])
            state[key] &= 0x7F;
        foreach (var key in _pressed = [.. virtualKeys, .. Held ?? []])
            state[key] |= 0x80;
        SetKeyboardState(state);
    }

    [DllImport(Library)]
    public static extern bool IsWindowEnabled(IntPtr window);

    [DllImport(Library)]
    public static extern IntPtr GetActiveWindow();

    [DllImport(Library)]
    public static extern IntPtr GetFocus();

    [DllImport(Library)]
    public static extern IntPtr SetFocus(IntPtr window);

    [DllImport(Library, CharSet = CharSet.Unicode)]
    public static extern IntPtr SendMessage(IntPtr window, int kind, IntPtr wParam, IntPtr lParam);

    [DllImport(Library, CharSet = CharSet.Unicode)]
    public static extern IntPtr SendMessage(IntPtr window, int kind, IntPtr wParam, [Out] int[] lParam);

    private static Point Convert(Func<IntPtr, int[], bool> convert, IntPtr window, Point point)
    {
        int[] both = [(int)Math.Floor(point.X), (int)Math.Floor(point.Y)];
        convert(window, both);
        return new Point(both[0], both[1]);
    }

    /// <summary>A POINT that is passed by value is two 32-bit numbers in one.</summary>
    private static long NativePoint(Point point) => ((long)point.Y << 32) | (uint)(int)point.X;

    [DllImport(Library, CharSet = CharSet.Unicode)]
    private static extern bool PeekMessage(
        out System.Windows.Interop.MSG message, IntPtr window, int first, int last, int removes);

    [DllImport(Library)]
    private static extern IntPtr WindowFromPoint(long point);

    [DllImport(Library)]
    private static extern IntPtr ChildWindowFromPointEx(IntPtr parent, long point, int flags);

    [DllImport(Library)]
    private static extern bool SetWindowPos(
        IntPtr window, IntPtr after, int x, int y, int width, int height, int flags);

    [DllImport(Library, EntryPoint = "GetClassLongW")]
    private static extern int GetClassLong(IntPtr window, int index);

    [DllImport(Library)]
    private static extern bool GetComboBoxInfo(IntPtr box, ref ComboBoxInfo info);

    [DllImport(Library)]
    private static extern bool GetWindowRect(IntPtr window, [Out] int[] edges);

    [DllImport(Library)]
    private static extern bool ScreenToClient(IntPtr window, [In, Out] int[] point);

    [DllImport(Library)]
    private static extern IntPtr GetParent(IntPtr window);

    [DllImport(Library, EntryPoint = "GetWindowLongW")]
    private static extern int GetWindowLong(IntPtr window, int index);

    [DllImport(Library)]
    private static extern bool GetClientRect(IntPtr window, [Out] int[] edges);

    [DllImport(Library)]
    private static extern bool ClientToScreen(IntPtr window, [In, Out] int[] point);

    [DllImport(Library)]
    private static extern bool GetKeyboardState([Out] byte[] state);

    [DllImport(Library)]
    private static extern bool SetKeyboardState(byte[] state);
}
