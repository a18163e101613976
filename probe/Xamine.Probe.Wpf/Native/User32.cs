using System.Runtime.InteropServices;

namespace Xamine.Probe.Wpf.Native;

internal static class User32
{
    private const string Library = "user32.dll";

    [ThreadStatic]
    private static int[]? _pressed;

    private delegate bool WindowCallback(IntPtr window, IntPtr state);

    public static List<IntPtr> ProcessWindows() =>
        Collect(add => EnumWindows(add, IntPtr.Zero)).FindAll(window => GetWindowThreadProcessId(window, out var process) != 0 && process == GetCurrentProcessId());

    public static List<IntPtr> ThreadWindows() => Collect(add => EnumThreadWindows(GetCurrentThreadId(), add, IntPtr.Zero));

    public static List<IntPtr> ChildrenOf(IntPtr window) => Collect(add => EnumChildWindows(window, add, IntPtr.Zero));

    public static IntPtr OwnerOf(IntPtr window) => GetWindow(window, 4);

    public static string ClassOf(IntPtr window) => ReadText(256, buffer => GetClassName(window, buffer, buffer.Length));

    /// <summary>It sends no message, so a thread that is blocked cannot hold the caller.</summary>
    public static string TextOf(IntPtr window) => ReadText(4096, buffer => InternalGetWindowText(window, buffer, buffer.Length));

    /// <summary>In pixels.</summary>
    public static Size ClientSize(IntPtr window)
    {
        var edges = new int[4];
        return GetClientRect(window, edges) ? new Size(edges[2], edges[3]) : default;
    }

    /// <summary>In pixels, on the screen.</summary>
    public static Point ClientOrigin(IntPtr window)
    {
        // A right-to-left window counts from its right edge.
        int[] near = [0, 0], far = [(int)ClientSize(window).Width, 0];
        return ClientToScreen(window, near) && ClientToScreen(window, far) ? new Point(Math.Min(near[0], far[0]), near[1]) : default;
    }

    /// <summary>Changes what this thread believes of these keys, and releases those of the last call.</summary>
    public static void SetPressed(int[] virtualKeys)
    {
        var state = new byte[256];
        GetKeyboardState(state);
        foreach (var key in _pressed ?? [])
            state[key] &= 0x7F;
        foreach (var key in _pressed = virtualKeys)
            state[key] |= 0x80;
        SetKeyboardState(state);
    }

    [DllImport(Library)]
    public static extern bool IsWindowVisible(IntPtr window);

    [DllImport(Library)]
    public static extern bool IsWindowEnabled(IntPtr window);

    [DllImport(Library)]
    public static extern IntPtr GetActiveWindow();

    [DllImport(Library)]
    public static extern IntPtr GetFocus();

    [DllImport(Library)]
    public static extern int GetDlgCtrlID(IntPtr control);

    [DllImport(Library, CharSet = CharSet.Unicode)]
    public static extern bool PostMessage(IntPtr window, int message, IntPtr wParam, IntPtr lParam);

    private static List<IntPtr> Collect(Func<WindowCallback, bool> enumerate)
    {
        var windows = new List<IntPtr>();
        enumerate((window, _) =>
        {
            windows.Add(window);
            return true;
        });
        return windows;
    }

    private static string ReadText(int capacity, Func<char[], int> read)
    {
        var buffer = new char[capacity];
        var length = read(buffer);
        return new string(buffer, 0, length);
    }

    [DllImport(Library)]
    private static extern bool EnumWindows(WindowCallback callback, IntPtr state);

    [DllImport(Library)]
    private static extern bool EnumThreadWindows(uint thread, WindowCallback callback, IntPtr state);

    [DllImport(Library)]
    private static extern bool EnumChildWindows(IntPtr parent, WindowCallback callback, IntPtr state);

    [DllImport(Library)]
    private static extern IntPtr GetWindow(IntPtr window, uint relation);

    [DllImport(Library)]
    private static extern uint GetWindowThreadProcessId(IntPtr window, out uint process);

    [DllImport(Library, CharSet = CharSet.Unicode)]
    private static extern int GetClassName(IntPtr window, [Out] char[] name, int capacity);

    [DllImport(Library, CharSet = CharSet.Unicode)]
    private static extern int InternalGetWindowText(IntPtr window, [Out] char[] text, int capacity);

    [DllImport(Library)]
    private static extern bool GetClientRect(IntPtr window, [Out] int[] edges);

    [DllImport(Library)]
    private static extern bool ClientToScreen(IntPtr window, [In, Out] int[] point);

    [DllImport(Library)]
    private static extern bool GetKeyboardState([Out] byte[] state);

    [DllImport(Library)]
    private static extern bool SetKeyboardState(byte[] state);

    [DllImport("kernel32.dll")]
    private static extern uint GetCurrentThreadId();

    [DllImport("kernel32.dll")]
    private static extern uint GetCurrentProcessId();
}
