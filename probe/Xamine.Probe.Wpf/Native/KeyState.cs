using System.Windows.Threading;

namespace Xamine.Probe.Wpf.Native;

internal static class KeyState
{
    /// <summary>Controls ask the thread's key state for buttons and modifiers, whatever an event says.</summary>
    public static void WithModifiers(Modifiers modifiers, Action<int[]> send)
    {
        int[] held =
        [
            .. modifiers.Shift ? [0x10, 0xA0] : Array.Empty<int>(),
            .. modifiers.Control ? [0x11, 0xA2] : Array.Empty<int>(),
            .. modifiers.Alt ? [0x12, 0xA4] : Array.Empty<int>(),
            .. modifiers.Meta ? [0x5B] : Array.Empty<int>(),
        ];
        // A handler that shows a dialog does not return, and the keys must not stay down meanwhile.
        var release =
            Dispatcher.CurrentDispatcher.BeginInvoke(DispatcherPriority.Send, new Action(() => User32.SetPressed([])));
        try
        {
            User32.SetPressed(held);
            send(held);
        }
        finally
        {
            release.Abort();
            User32.SetPressed([]);
        }
    }
}
