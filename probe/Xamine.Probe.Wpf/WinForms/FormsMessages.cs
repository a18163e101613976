using System.Windows.Interop;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>Delivers a message at once, by the way that the thread's own loop would.</summary>
internal static class FormsMessages
{
    /// <summary>Returns false if a filter, a shortcut or the dialog manager took the message first.</summary>
    public static bool Deliver(IntPtr window, int kind, int wParam, int lParam)
    {
        var message = Forms.Message.Create(window, kind, (IntPtr)wParam, (IntPtr)lParam);
        var isKey = kind is >= 0x100 and <= 0x109;
        var isInWpf = HwndSource.FromHwnd(User32.SelfAndParents(window).Last()) is not null;
        var raw = new MSG { hwnd = window, message = kind, wParam = message.WParam, lParam = message.LParam };
        if (isKey && isInWpf ? ComponentDispatcher.RaiseThreadMessage(ref raw) : IsTakenByForms(ref message, isKey))
            return false;
        User32.SendMessage(message.HWnd, message.Msg, message.WParam, message.LParam);
        return true;
    }

    /// <summary>
    /// Runs the work with a message waiting in the queue, and returns whether it is still there. A list waits in a
    /// loop of its own for the release of a button, and a handler suppresses a key by removing its character.
    /// </summary>
    public static bool WhileQueued(IntPtr window, int kind, int wParam, int lParam, Action work)
    {
        Win32Windows.PostMessage(window, kind, (IntPtr)wParam, (IntPtr)lParam);
        work();
        return User32.RemoveMessage(window, kind);
    }

    private static bool IsTakenByForms(ref Forms.Message message, bool isKey) =>
        Forms.Application.FilterMessage(ref message)
        || (isKey && Forms.Control.FromChildHandle(message.HWnd) is { } control
            && control.PreProcessControlMessage(ref message) == Forms.PreProcessControlState.MessageProcessed);
}
