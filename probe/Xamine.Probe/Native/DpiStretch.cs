using System.Runtime.InteropServices;

namespace Xamine.Probe.Native;

/// <summary>Windows stretches a window that is not drawn for its monitor's DPI, and hides that from the app.</summary>
public static class DpiStretch
{
    private const string Library = "user32.dll";

    /// <summary>Returns the client area in physical pixels, or null if the app sees that same area.</summary>
    public static Wire.Rect? AreaOf(IntPtr window)
    {
        var seen = new int[4];
        if (Environment.OSVersion.Platform != PlatformID.Win32NT || !GetClientRect(window, seen))
            return null;
        // Two points are mapped as a rectangle, which keeps the left edge first in a mirrored window.
        _ = MapWindowPoints(window, IntPtr.Zero, seen, 2);
        // Only a point of the window is converted, and the far corner of one with no frame is on its edge.
        if (ToPhysical(window, seen[0], seen[1]) is not { } near
            || (ToPhysical(window, seen[2], seen[3]) ?? ToPhysical(window, seen[2] - 1, seen[3] - 1, 1)) is not { } far
            || near.Concat(far).SequenceEqual(seen))
        {
            return null;
        }
        return new Wire.Rect { X = near[0], Y = near[1], Width = far[0] - near[0], Height = far[1] - near[1] };
    }

    private static int[]? ToPhysical(IntPtr window, int x, int y, int offset = 0)
    {
        int[] point = [x, y];
        try
        {
            return LogicalToPhysicalPointForPerMonitorDPI(window, point)
                ? [point[0] + offset, point[1] + offset]
                : null;
        }
        catch (EntryPointNotFoundException)
        {
            // Before Windows 8.1, all monitors have one DPI.
            return null;
        }
    }

    [DllImport(Library)]
    private static extern bool LogicalToPhysicalPointForPerMonitorDPI(IntPtr window, [In, Out] int[] point);

    [DllImport(Library)]
    private static extern bool GetClientRect(IntPtr window, [Out] int[] edges);

    [DllImport(Library)]
    private static extern int MapWindowPoints(IntPtr from, IntPtr to, [In, Out] int[] points, uint count);
}
