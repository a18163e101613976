using System.Runtime.InteropServices;
using System.Windows.Interop;

namespace Awkward;

/// <summary>Hosts a child window, and asks for the window decoration that Wine lacks.</summary>
public sealed class HostedWindow : HwndHost
{
    private const int VisibleChild = 0x50000000;
    private HwndSource? _child;

    public static void Decorate(Window window)
    {
        long options = 0;
        SetWindowThemeAttribute(new WindowInteropHelper(window).Handle, 1, ref options, sizeof(long));
    }

    protected override HandleRef BuildWindowCore(HandleRef hwndParent)
    {
        _child = new HwndSource(
            new HwndSourceParameters { ParentWindow = hwndParent.Handle, WindowStyle = VisibleChild });
        return new HandleRef(this, _child.Handle);
    }

    protected override void DestroyWindowCore(HandleRef hwnd) => _child?.Dispose();

    [DllImport("uxtheme.dll", PreserveSig = false)]
    private static extern void SetWindowThemeAttribute(IntPtr window, int kind, ref long options, uint size);
}
