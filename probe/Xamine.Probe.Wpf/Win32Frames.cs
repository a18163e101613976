using System.Runtime.InteropServices;

namespace Xamine.Probe.Wpf;

/// <summary>The Win32 calls on a window's frame. Positions are in the screen's pixels.</summary>
internal static class Win32Frames
{
    public const int SystemCommand = 0x112;
    public const int EnterSizeMove = 0x231;
    public const int ExitSizeMove = 0x232;
    private const string Library = "user32.dll";

    private delegate bool MonitorCallback(IntPtr monitor, IntPtr context, IntPtr edges, IntPtr state);

    public static Rect BoundsOf(IntPtr window)
    {
        var edges = new int[4];
        return GetWindowRect(window, edges) ? Between(edges) : Rect.Empty;
    }

    public static List<Rect> Screens()
    {
        var screens = new List<Rect>();
        bool Add(IntPtr monitor, IntPtr context, IntPtr area, IntPtr state)
        {
            var edges = new int[4];
            Marshal.Copy(area, edges, 0, edges.Length);
            screens.Add(Between(edges));
            return true;
        }
        EnumDisplayMonitors(IntPtr.Zero, IntPtr.Zero, Add, IntPtr.Zero);
        return screens;
    }

    public static void Move(IntPtr window, Point corner)
    {
        const int KeepSizeOrderAndFocus = 0x1 | 0x4 | 0x10;
        SetWindowPos(window, IntPtr.Zero, (int)corner.X, (int)corner.Y, 0, 0, KeepSizeOrderAndFocus);
    }

    /// <summary>Tells the window where it is being dragged, and returns where it would rather be.</summary>
    public static Point AskToMove(IntPtr window, Rect bounds)
    {
        const int Moving = 0x216;
        int[] edges = [(int)bounds.Left, (int)bounds.Top, (int)bounds.Right, (int)bounds.Bottom];
        SendMessage(window, Moving, IntPtr.Zero, edges);
        return new Point(edges[0], edges[1]);
    }

    /// <summary>The innermost child window at the point, or the window itself.</summary>
    public static IntPtr InnermostAt(IntPtr window, Point point)
    {
        // The children are listed from top to bottom, each before its own children.
        var found = window;
        foreach (var child in Win32Windows.ChildrenOf(window).Where(Win32Windows.IsWindowVisible))
            found = ParentOf(child) == found && BoundsOf(child).Contains(point) ? child : found;
        return found;
    }

    public static IntPtr ParentOf(IntPtr window) => GetAncestor(window, 1);

    public static IntPtr RootOf(IntPtr window) => GetAncestor(window, 2);

    public static bool HasStyle(IntPtr window, int style) => (GetWindowLong(window, -16) & style) != 0;

    /// <summary>A close button is switched off by greying or removing its item in the window's menu.</summary>
    public static bool HasGreyItem(IntPtr window, int command) =>
        GetSystemMenu(window, false) is var menu && menu != IntPtr.Zero && (GetMenuState(menu, command, 0) & 0x3) != 0;

    public static IntPtr Send(IntPtr window, int message, int wParam = 0, Point at = default) => SendMessage(
        window, message, (IntPtr)wParam, (IntPtr)(((int)Math.Round(at.Y) << 16) | ((int)Math.Round(at.X) & 0xFFFF)));

    [DllImport(Library)]
    public static extern bool IsIconic(IntPtr window);

    [DllImport(Library)]
    public static extern bool IsZoomed(IntPtr window);

    [DllImport(Library)]
    public static extern bool SetForegroundWindow(IntPtr window);

    [DllImport(Library)]
    public static extern IntPtr SetActiveWindow(IntPtr window);

    [DllImport(Library, CharSet = CharSet.Unicode)]
    public static extern IntPtr GetProp(IntPtr window, string name);

    private static Rect Between(int[] edges) => new(new Point(edges[0], edges[1]), new Point(edges[2], edges[3]));

    [DllImport(Library)]
    private static extern bool GetWindowRect(IntPtr window, [Out] int[] edges);

    [DllImport(Library)]
    private static extern bool EnumDisplayMonitors(IntPtr context, IntPtr clip, MonitorCallback callback, IntPtr state);

    [DllImport(Library)]
    private static extern bool SetWindowPos(IntPtr window, IntPtr after, int x, int y, int width, int height, int how);

    [DllImport(Library)]
    private static extern IntPtr GetAncestor(IntPtr window, uint relation);

    [DllImport(Library, CharSet = CharSet.Unicode)]
    private static extern int GetWindowLong(IntPtr window, int index);

    [DllImport(Library)]
    private static extern IntPtr GetSystemMenu(IntPtr window, bool reverts);

    [DllImport(Library)]
    private static extern int GetMenuState(IntPtr menu, int command, int flags);

    [DllImport(Library, CharSet = CharSet.Unicode)]
    private static extern IntPtr SendMessage(IntPtr window, int message, IntPtr wParam, IntPtr lParam);

    [DllImport(Library, CharSet = CharSet.Unicode)]
    private static extern IntPtr SendMessage(IntPtr window, int message, IntPtr wParam, [In, Out] int[] edges);
}
