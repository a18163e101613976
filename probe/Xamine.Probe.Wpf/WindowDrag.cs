using System.Windows.Input;
using System.Windows.Interop;

namespace Xamine.Probe.Wpf;

/// <summary>Moves a window with our pointer, and sends it the messages of a drag of its title bar.</summary>
internal sealed class WindowDrag(MouseGrab grab, IntPtr window, Point start) : DragLoop
{
    private readonly Rect _bounds = Win32Frames.BoundsOf(window);

    protected override void Begin() => Win32Frames.Send(window, Win32Frames.EnterSizeMove);

    protected override void OnMove()
    {
        var by = grab.Position - start;
        var wanted = Rect.Offset(_bounds, Math.Round(by.X), Math.Round(by.Y));
        Win32Frames.Move(window, Win32Frames.AskToMove(window, wanted));
        if (HwndSource.FromHwnd(window)?.RootVisual is { } root)
            MouseGrab.Log?.NoteWindowMove(root);
    }

    protected override void OnRelease()
    {
        Mouse.Capture(null);
        Win32Frames.Send(window, Win32Frames.ExitSizeMove);
    }

    /// <summary>The pointer goes back too, because a docking library drops where it is when the move ends.</summary>
    protected override void OnCancel()
    {
        grab.Position = start;
        OnMove();
        OnRelease();
    }
}
