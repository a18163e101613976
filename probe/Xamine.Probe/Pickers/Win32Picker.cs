using System.Runtime.InteropServices;
using Xamine.Probe.Hosting;
using Xamine.Probe.Native;
using static Xamine.Probe.Pickers.PickerRefusals;

namespace Xamine.Probe.Pickers;

/// <summary>A common file dialog. It is known by its parts, since its texts are in the user's language.</summary>
internal sealed class Win32Picker(IntPtr dialog, IntPtr nameBox) : ISystemPicker
{
    private const int GetText = 0xD;
    private const int SetSelection = 0xB1;
    private const int ReplaceSelection = 0xC2;
    private const int LongestPath = 32768;
    private const int Command = 0x111;
    private const int ClickTaskButton = 0x466;
    private const int Ok = 1;
    private const int Dismiss = 2;
    private const int Yes = 6;
    private const int No = 7;
    private const int FolderNameBox = 1152;
    private const int PollsBetweenTries = 20;
    private static readonly string[] ShellViews = ["SHELLDLL_DefView", "DUIViewWndClassName", "ExplorerBrowserControl"];
    private static readonly string[] OtherBoxOwners = ["Address Band Root", "UniversalSearchBand", "SysListView32"];

    private delegate IntPtr Hook(int code, IntPtr window, IntPtr detail);

    public IntPtr Handle => dialog;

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
            Submit(path, scope, NotTaken);
        }
        finally
        {
            if (hook != IntPtr.Zero)
                UnhookWindowsHookEx(hook);
            GC.KeepAlive(removePlaceholder);
        }
    }

    public void Enter(string path, RequestScope scope)
    {
        bool IsEntered(int ms)
        {
            if (!IsWindow(dialog))
                throw Refusal("the dialog closed");
            // A question that is open already is about the name that the dialog had before.
            var question = Question();
            if (question != IntPtr.Zero)
                Decline(question);
            else
                Type(path, scope);
            // A dialog that is still setting itself up puts its own name back.
            Thread.Sleep(ms);
            return question == IntPtr.Zero && Name(scope) == path;
        }

        if (!scope.Wait(IsEntered))
            throw scope.Failure(ErrorCode.OutcomeNotReached, NotTaken);
    }

    public void Confirm(string? entered, RequestScope scope)
    {
        if (entered is not null && Name(scope) != entered)
            throw Refusal(Changed);
        Submit(entered, scope, NotAccepted);
    }

    public void Cancel(RequestScope scope)
    {
        void Try()
        {
            if (Question() is var question && question != IntPtr.Zero)
                Decline(question);
            else
                Press(dialog, Dismiss);
        }

        WaitUntilClosed(scope, Try, "the dialog did not close");
    }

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

    private static bool IsNotice(IntPtr question) =>
        Win32Windows.ChildrenOf(question)
            .Count(part => Win32Windows.IsWindowVisible(part) && Win32Windows.ClassOf(part) == "Button") == 1;

    /// <summary>A box with only Yes and No ignores Cancel.</summary>
    private static void Decline(IntPtr question) => Press(question, IsNotice(question) ? Dismiss : No);

    /// <summary>Whether the question can only be about <paramref name="path"/>.</summary>
    private static bool IsAbout(IntPtr question, string path)
    {
        // The dialog adds its extension to a name that has none.
        var name = Path.GetFileName(path);
        var folder = Path.GetDirectoryName(path);
        var hasLongerName = Directory.Exists(folder) && Directory.EnumerateFiles(folder, name + ".*")
            .Any(other => Path.GetFileName(other).Length > name.Length);
        if (File.Exists(path))
            return Path.HasExtension(path) || !hasLongerName;
        // There is nothing to overwrite, but the dialog may ask whether to create the file.
        return !hasLongerName
            && Win32Windows.ChildrenOf(question).Exists(part => Win32Windows.TextOf(part).Contains(path));
    }

    /// <summary>Windows' save dialog shows a text that is set, but goes on with the name that was last typed.</summary>
    private void Type(string path, RequestScope scope)
    {
        Send(SetSelection, IntPtr.Zero, new IntPtr(-1), scope);
        var text = Marshal.StringToHGlobalUni(path);
        // The box may still use the memory of a message that has timed out.
        if (Send(ReplaceSelection, new IntPtr(1), text, scope))
            Marshal.FreeHGlobal(text);
    }

    /// <summary>Returns the text of the name box, or null if it does not answer.</summary>
    private string? Name(RequestScope scope)
    {
        var buffer = Marshal.AllocHGlobal(LongestPath * sizeof(char));
        Marshal.WriteInt16(buffer, 0);
        if (!Send(GetText, new IntPtr(LongestPath), buffer, scope))
            return null;
        var name = Marshal.PtrToStringUni(buffer);
        Marshal.FreeHGlobal(buffer);
        return name;
    }

    private bool Send(int message, IntPtr wParam, IntPtr lParam, RequestScope scope) =>
        SendMessageTimeout(nameBox, message, wParam, lParam, 0, (uint)Math.Max(scope.RemainingMs, 1), out _)
            != IntPtr.Zero;

    /// <summary>A dialog that is still setting itself up loses what it is given, so it is given again.</summary>
    private void Submit(string? path, RequestScope scope, string otherwise)
    {
        var polls = 0;
        var agreedTo = IntPtr.Zero;
        void Try()
        {
            var question = Question();
            if (polls > 0 && question != IntPtr.Zero)
            {
                if (question != agreedTo && Objection(question, path, scope) is { } objection)
                {
                    scope.Wait(ms => IsDeclined(question, ms));
                    throw Refusal(objection);
                }
                agreedTo = question;
                Press(question, Yes);
            }
            else if (polls++ % PollsBetweenTries == 0 && agreedTo == IntPtr.Zero && TryEnter(path, scope))
            {
                Win32Windows.PostMessage(dialog, Command, (IntPtr)Ok, IntPtr.Zero);
            }
        }

        if (path is not null)
            Enter(path, scope);
        WaitUntilClosed(scope, Try, otherwise);
    }

    private static bool IsDeclined(IntPtr question, int ms)
    {
        Decline(question);
        Thread.Sleep(ms);
        return !IsWindow(question);
    }

    private bool TryEnter(string? path, RequestScope scope)
    {
        if (path is not null && Name(scope) != path)
            Type(path, scope);
        return Question() == IntPtr.Zero && (path is null || Name(scope) == path);
    }

    /// <summary>Returns why the dialog's question must not be answered with yes, or null if it may.</summary>
    private string? Objection(IntPtr question, string? path, RequestScope scope)
    {
        if (IsNotice(question))
            return "the dialog refused the path";
        if (path is null)
            return NotEntered;
        // A dialog that has gone to the file's folder keeps only the file's name in the box.
        var name = Name(scope);
        return (name == path || name == Path.GetFileName(path)) && IsAbout(question, path) ? null : OtherFile;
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
        IntPtr window, int message, IntPtr wParam, IntPtr lParam, uint flags, uint timeoutMs, out IntPtr result);

    [DllImport("user32.dll", CharSet = CharSet.Unicode)]
    private static extern IntPtr SetWindowsHookEx(int kind, Hook hook, IntPtr module, uint thread);

    [DllImport("user32.dll")]
    private static extern bool UnhookWindowsHookEx(IntPtr hook);

    [DllImport("user32.dll")]
    private static extern IntPtr CallNextHookEx(IntPtr hook, int code, IntPtr window, IntPtr detail);
}
