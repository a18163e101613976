using System.Runtime.InteropServices;
using System.Windows.Interop;

namespace Awkward;

/// <summary>Shows WPF content in a child window, as a docking library's floating pane does.</summary>
public sealed class ContentHost(UIElement content) : HwndHost
{
    private const int VisibleChild = 0x50000000;
    private HwndSource? _source;

    protected override HandleRef BuildWindowCore(HandleRef hwndParent)
    {
        var parameters = new HwndSourceParameters("", 1, 1) { ParentWindow = hwndParent.Handle };
        parameters.WindowStyle = VisibleChild;
        _source = new HwndSource(parameters) { RootVisual = content };
        return new HandleRef(this, _source.Handle);
    }

    protected override void DestroyWindowCore(HandleRef hwnd) => _source?.Dispose();
}
