using System.Runtime.InteropServices;
using Xamine.Probe.Hosting;
using Xamine.Probe.Native;

namespace Xamine.Probe.Pickers;

/// <summary>A common file dialog. It is known by its parts, since its texts are in the user's language.</summary>
internal sealed class Win32Picker(IntPtr dialog, IntPtr nameBox) : ISystemPicker
{
    private const int SetText = 0xC;
    private const int Command = 0x111;
    private const int ClickTaskButton = 0x466;
    private const int Ok = 1;
    private const int Dismiss = 2;
    private const int Yes = 6;
    private const int FolderNameBox = 1152;
    private const int PollsBetweenTries = 20;
    private static readonly string[] ShellViews = ["SHELLDLL_DefView", "DUIViewWndClassName", "ExplorerBrowserControl"];
    private static readonly string[] OtherBoxOwners = ["Address Band Root", "UniversalSearchBand", "SysListView32"];

    private delegate IntPtr Hook(int code, IntPtr window, IntPtr detail);

    public string Title { get; } = Win32Windows.TextOf(dialog);

    public static Win32Picker? Find() => (
        from dialog in Dialogs()
        let parts = Win32Windows.ChildrenOf(dialog)
        where parts.Exists(part => ShellViews.Contains(Win32Windows.ClassOf(part)))
        let others = parts.Where(part => OtherBoxOwners.Contains(Win32Windows.ClassOf(part)))
            .SelectMany(Win32Windows.ChildrenOf)
        from box in parts.Except(others)
        where Win32Windows.ClassOf(box) == "Edit" && Win32Windows.IsWindowVisible(box)
        select new Win32Picker(dialog, box)).FirstOrDefault();

    public void Accept(string path, bool isMissing, RequestScope scope)
    {
        // Wine gives every name box the id that Windows uses only in a folder dialog.
        var isForFolder = Win32Windows.GetDlgCtrlID(nameBox) == FolderNameBox
            && Win32Windows.ChildrenOf(dialog).Exists(part => Win32Windows.ClassOf(part) == "DUIViewWndClassName");
        using var placeholder = isMissing ? new PlaceholderFile(path, isForFolder) : null;
        // As the dialog is destroyed, the path has been checked and the app has not yet got it.
        Hook removePlaceholder = (code, window, detail) =>
        {
            const int Destroying = 4;
            if (code == Destroying && window == dialog)
                placeholder?.Dispose();
            return CallNextHookEx(IntPtr.Zero, code, window, detail);
        };
        const int WindowEvents = 5;
        var thread = Win32Windows.GetWindowThreadProcessId(dialog, out _);
        var hook = isMissing ? SetWindowsHookEx(WindowEvents, removePlaceholder, IntPtr.Zero, thread) : IntPtr.Zero;
        try
        {
            Submit(scope, () => Enter(path, scope), "the dialog did not take the path");
        }
        finally
        {
            if (hook != IntPtr.Zero)
                UnhookWindowsHookEx(hook);
            GC.KeepAlive(removePlaceholder);
        }
    }

    public void Enter(string path, RequestScope scope) =>
        SendMessageTimeout(nameBox, SetText, IntPtr.Zero, path, 0, (uint)scope.RemainingMs, out _);

    public void Confirm(RequestScope scope) => Submit(scope, () => { }, "the dialog did not accept the entered path");

    public void Cancel(RequestScope scope) => WaitUntilClosed(
        scope,
        () => Press(Question() is var question && question != IntPtr.Zero ? question : dialog, Dismiss),
        "the dialog did not close");

    private static IEnumerable<IntPtr> Dialogs() =>
        Win32Windows.OfProcess()
            .Where(window => Win32Windows.IsWindowVisible(window) && Win32Windows.ClassOf(window) == "#32770");

    private static void Press(IntPtr window, int button)
    {
        Win32Windows.PostMessage(window, Command, (IntPtr)button, IntPtr.Zero);
        var parts = Win32Windows.ChildrenOf(window);
        if (parts.Exists(part => Win32Windows.ClassOf(part) == "DirectUIHWND" && GetParent(part) == window))
            Win32Windows.PostMessage(window, ClickTaskButton, (IntPtr)button, IntPtr.Zero);
    }

    /// <summary>Returns the message box that the dialog is showing, if any.</summary>
    private IntPtr Question() => Dialogs().FirstOrDefault(other => Win32Windows.OwnerOf(other) == dialog);

    private static void ConfirmOverwrite(IntPtr question)
    {
        var parts = Win32Windows.ChildrenOf(question).FindAll(Win32Windows.IsWindowVisible);
        if (parts.Count(part => Win32Windows.ClassOf(part) == "Button") == 1)
        {
            Press(question, Dismiss);
            throw new ProbeException(ErrorCode.OutcomeNotReached, "the dialog refused the path");
        }
        Press(question, Yes);
    }

    /// <summary>A dialog that is still setting itself up loses what it is given, so it is given again.</summary>
    private void Submit(RequestScope scope, Action prepare, string otherwise)
    {
        var polls = 0;
        void Try()
        {
            if (Question() is var question && question != IntPtr.Zero)
            {
                ConfirmOverwrite(question);
            }
            else if (polls++ % PollsBetweenTries == 0)
            {
                prepare();
                Win32Windows.PostMessage(dialog, Command, (IntPtr)Ok, IntPtr.Zero);
            }
        }

        WaitUntilClosed(scope, Try, otherwise);
    }

    private void WaitUntilClosed(RequestScope scope, Action meanwhile, string otherwise)
    {
        bool IsClosed(int ms)
        {
            if (!IsWindow(dialog))
                return true;
            meanwhile();
            Thread.Sleep(ms);
            return false;
        }

        if (!scope.Wait(IsClosed))
            throw scope.Failure(ErrorCode.OutcomeNotReached, otherwise);
    }

    [DllImport("user32.dll")]
    private static extern bool IsWindow(IntPtr window);

    [DllImport("user32.dll")]
    private static extern IntPtr GetParent(IntPtr window);

    [DllImport("user32.dll", CharSet = CharSet.Unicode)]
    private static extern IntPtr SendMessageTimeout(
        IntPtr window, int message, IntPtr wParam, string text, uint flags, uint timeoutMs, out IntPtr result);

    [DllImport("user32.dll", CharSet = CharSet.Unicode)]
    private static extern IntPtr SetWindowsHookEx(int kind, Hook hook, IntPtr module, uint thread);

    [DllImport("user32.dll")]
    private static extern bool UnhookWindowsHookEx(IntPtr hook);

    [DllImport("user32.dll")]
    private static extern IntPtr CallNextHookEx(IntPtr hook, int code, IntPtr window, IntPtr detail);
}
