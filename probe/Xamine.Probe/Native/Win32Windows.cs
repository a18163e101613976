using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

namespace Xamine.Probe.Native;

/// <summary>Queries Win32 windows without sending messages, so a blocked thread cannot block the caller.</summary>
[SuppressMessage("Interoperability", "CA1401", Justification = "Only the adapters see it.")]
public static class Win32Windows
{
    private const string Library = "user32.dll";

    private delegate bool WindowCallback(IntPtr window, IntPtr state);

    public static List<IntPtr> OfProcess() =>
        Collect(add => EnumWindows(add, IntPtr.Zero)).FindAll(
            window => GetWindowThreadProcessId(window, out var process) != 0 && process == Hosting.RunFolder.ProcessId);

    public static List<IntPtr> OfThread() => Collect(add => EnumThreadWindows(GetCurrentThreadId(), add, IntPtr.Zero));

    public static List<IntPtr> ChildrenOf(IntPtr window) => Collect(add => EnumChildWindows(window, add, IntPtr.Zero));

    public static IntPtr OwnerOf(IntPtr window) => GetWindow(window, 4);

    public static uint ThreadOf(IntPtr window) => GetWindowThreadProcessId(window, out _);

    /// <summary>Whether the window's thread takes messages now. This is the only query that sends one.</summary>
    public static bool Answers(IntPtr window) =>
        SendMessageTimeout(window, 0, IntPtr.Zero, IntPtr.Zero, 0, 50, out _) != IntPtr.Zero;

    public static string ClassOf(IntPtr window) => ReadText(256, buffer => GetClassName(window, buffer, buffer.Length));

    public static string TextOf(IntPtr window) =>
        ReadText(4096, buffer => InternalGetWindowText(window, buffer, buffer.Length));

    [DllImport(Library)]
    public static extern bool IsWindowVisible(IntPtr window);

    [DllImport(Library)]
    public static extern int GetDlgCtrlID(IntPtr control);

    [DllImport(Library, CharSet = CharSet.Unicode)]
    public static extern bool PostMessage(IntPtr window, int message, IntPtr wParam, IntPtr lParam);

    [DllImport(Library)]
    internal static extern uint GetWindowThreadProcessId(IntPtr window, out uint process);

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

    [DllImport(Library, CharSet = CharSet.Unicode)]
    private static extern IntPtr SendMessageTimeout(
        IntPtr window, int message, IntPtr wParam, IntPtr lParam, int flags, int timeoutMs, out IntPtr result);

    [DllImport(Library)]
    private static extern bool EnumWindows(WindowCallback callback, IntPtr state);

    [DllImport(Library)]
    private static extern bool EnumThreadWindows(uint thread, WindowCallback callback, IntPtr state);

    [DllImport(Library)]
    private static extern bool EnumChildWindows(IntPtr parent, WindowCallback callback, IntPtr state);

    [DllImport(Library)]
    private static extern IntPtr GetWindow(IntPtr window, uint relation);

    [DllImport(Library, CharSet = CharSet.Unicode)]
    private static extern int GetClassName(IntPtr window, [Out] char[] name, int capacity);

    [DllImport(Library, CharSet = CharSet.Unicode)]
    private static extern int InternalGetWindowText(IntPtr window, [Out] char[] text, int capacity);

    [DllImport("kernel32.dll")]
    private static extern uint GetCurrentThreadId();
}
