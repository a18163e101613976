using System.Runtime.InteropServices;
using System.Windows.Media.Imaging;

namespace Xamine.Probe.Wpf.Native;

internal static class Gdi32
{
    private const string Library = "gdi32.dll";
    private const uint ClientAreaOnly = 1;

    /// <summary>Makes a native window draw its client area, even if it is covered.</summary>
    public static BitmapSource Print(IntPtr window) => Picture(window, Draw);

    /// <summary>Copies what a window and its children have drawn. Windows Forms prints nothing under Wine.</summary>
    public static BitmapSource Copy(IntPtr window) => Picture(window, CopyFrom);

    private static BitmapSource Picture(IntPtr window, Func<IntPtr, IntPtr, int, int, bool> draw)
    {
        var size = User32.ClientSize(window);
        int width = (int)size.Width, height = (int)size.Height;
        // A BITMAPINFOHEADER: one plane of 32 bits, with the top row first.
        int[] header = [40, width, -height, 1 | 32 << 16, 0, 0, 0, 0, 0, 0];
        var context = CreateCompatibleDC(IntPtr.Zero);
        var bitmap = CreateDIBSection(context, header, 0, out var pixels, IntPtr.Zero, 0);
        try
        {
            if (bitmap == IntPtr.Zero || SelectObject(context, bitmap) == IntPtr.Zero
                || !draw(window, context, width, height))
            {
                throw new ProbeException(ErrorCode.ElementNotRenderable, "the system did not draw a native window");
            }
            return BitmapSource.Create(
                width, height, 96, 96, PixelFormats.Bgr32, null, pixels, width * height * 4, width * 4);
        }
        finally
        {
            DeleteDC(context);
            DeleteObject(bitmap);
        }
    }

    private static bool Draw(IntPtr window, IntPtr context, int width, int height)
    {
        // A control may leave its background to its dialog.
        const int DialogFaceBrush = 16;
        return FillRect(context, [0, 0, width, height], (IntPtr)DialogFaceBrush) != 0
            && PrintWindow(window, context, ClientAreaOnly);
    }

    private static bool CopyFrom(IntPtr window, IntPtr context, int width, int height)
    {
        const int UpdateAllChildrenNow = 0x180;
        const int SourceCopy = 0xCC0020;
        const int WithChildren = 0x2;
        RedrawWindow(window, IntPtr.Zero, IntPtr.Zero, UpdateAllChildrenNow);
        // A blinking caret would make two pictures of the same screen differ.
        var hasCaret = HideCaret(IntPtr.Zero);
        var source = GetDCEx(window, IntPtr.Zero, WithChildren);
        var isCopied = BitBlt(context, 0, 0, width, height, source, 0, 0, SourceCopy);
        ReleaseDC(window, source);
        if (hasCaret)
            ShowCaret(IntPtr.Zero);
        return isCopied;
    }

    [DllImport("user32.dll")]
    private static extern bool RedrawWindow(IntPtr window, IntPtr area, IntPtr region, int flags);

    [DllImport("user32.dll")]
    private static extern bool HideCaret(IntPtr window);

    [DllImport("user32.dll")]
    private static extern bool ShowCaret(IntPtr window);

    [DllImport("user32.dll")]
    private static extern IntPtr GetDCEx(IntPtr window, IntPtr region, int flags);

    [DllImport("user32.dll")]
    private static extern bool ReleaseDC(IntPtr window, IntPtr context);

    [DllImport(Library)]
    private static extern bool BitBlt(
        IntPtr target, int x, int y, int width, int height, IntPtr source, int fromX, int fromY, int operation);

    [DllImport("user32.dll")]
    private static extern int FillRect(IntPtr context, int[] edges, IntPtr brush);

    [DllImport("user32.dll")]
    private static extern bool PrintWindow(IntPtr window, IntPtr context, uint flags);

    [DllImport(Library)]
    private static extern IntPtr CreateCompatibleDC(IntPtr like);

    [DllImport(Library)]
    private static extern IntPtr CreateDIBSection(
        IntPtr context, int[] header, uint usage, out IntPtr pixels, IntPtr section, uint offset);

    [DllImport(Library)]
    private static extern IntPtr SelectObject(IntPtr context, IntPtr bitmap);

    [DllImport(Library)]
    private static extern bool DeleteDC(IntPtr context);

    [DllImport(Library)]
    private static extern bool DeleteObject(IntPtr bitmap);
}
