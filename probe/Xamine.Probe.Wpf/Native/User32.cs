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
