using System.Runtime.InteropServices;

namespace Xamine.Probe.Native;

/// <summary>Windows stretches a window that is not drawn for its monitor's DPI, and hides that from the app.</summary>
public static class DpiStretch
{
    private const string Library = "user32.dll";
    private static readonly IntPtr PerMonitorAware = new(-3);

    /// <summary>Returns the client area in physical pixels, or null if the app sees that same area.</summary>
    public static Wire.Rect? AreaOf(IntPtr window)
    {
        if (window == IntPtr.Zero || Environment.OSVersion.Platform != PlatformID.Win32NT)
            return null;
        var seen = ClientEdges(window);
        IntPtr previous;
        try
        {
            previous = SetThreadDpiAwarenessContext(PerMonitorAware);
        }
        catch (EntryPointNotFoundException)
        {
            // Before version 1607 of Windows 10, a thread has only its process's view.
            return null;
        }
        var real = ClientEdges(window);
        SetThreadDpiAwarenessContext(previous);
        return real.SequenceEqual(seen)
            ? null
            : new Wire.Rect { X = real[0], Y = real[1], Width = real[2] - real[0], Height = real[3] - real[1] };
    }

    /// <summary>Two points are mapped as a rectangle, which keeps the left edge first in a mirrored window.</summary>
    private static int[] ClientEdges(IntPtr window)
    {
        var edges = new int[4];
        if (GetClientRect(window, edges))
            _ = MapWindowPoints(window, IntPtr.Zero, edges, 2);
        return edges;
    }

    [DllImport(Library)]
    private static extern IntPtr SetThreadDpiAwarenessContext(IntPtr context);

    [DllImport(Library)]
    private static extern bool GetClientRect(IntPtr window, [Out] int[] edges);

    [DllImport(Library)]
    private static extern int MapWindowPoints(IntPtr from, IntPtr to, [In, Out] int[] points, uint count);
}
