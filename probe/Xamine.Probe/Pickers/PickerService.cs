using System.Diagnostics.CodeAnalysis;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Pickers;

/// <summary>Keeps the prepared result, and gives it to a system dialog that the adapter did not intercept.</summary>
internal sealed class PickerService(Action<PreparedPick, RequestScope> intercept) : IDisposable
{
    private const int PollMs = 40;
    private const uint AnswerWithinMs = 20_000;
    private static string? _entered;
    private static IntPtr _enteredIn;
    private PreparedPick? _pick;

    public static PickerReply Operate(PickerCall call, RequestScope scope)
    {
        if (Find(scope) is not { } picker)
            return new PickerReply();
        if (call.Operation == PickerOperation.Enter)
        {
            // If this fails, the dialog must not be confirmed with what it holds instead.
            _entered = call.Path;
            _enteredIn = picker.Handle;
            picker.Enter(call.Path, scope);
        }
        else if (call.Operation != PickerOperation.Find)
        {
            if (call.Operation == PickerOperation.Fill)
                picker.Accept(call.Path, isMissing: false, scope);
            else if (call.Operation == PickerOperation.Confirm)
                picker.Confirm(_enteredIn == picker.Handle ? _entered : null, scope);
            else
                picker.Cancel(scope);
            _entered = null;
        }
        return new PickerReply { Title = picker.Title };
    }

    public PickStatus Prepare(PreparePickCall call, RequestScope scope)
    {
        if (Find(scope) is not null)
            throw new ProbeException(ErrorCode.UnsupportedAction, "a file dialog is open already");
        var pick = new PreparedPick(call);
        Interlocked.Exchange(ref _pick, pick)?.Withdraw();
        intercept(pick, scope);
        Workers.Run(() => Watch(pick));
        return pick.Status;
    }

    public PickStatus Take(TakePickCall call, RequestScope scope)
    {
        if (_pick is not { } pick || (call.Id is not null && call.Id != pick.Id))
            return new PickStatus();
        if (pick.Status.State == PickState.Delivered && !scope.Wait(pick.Ended.Wait))
            throw scope.Failure(ErrorCode.OperationTimedOut, "the file dialog is still being answered");
        var status = pick.Status;
        if (call.Peek)
            return status;
        if (Interlocked.CompareExchange(ref _pick, null, pick) != pick)
            return new PickStatus();
        return pick.Withdraw() ? status : pick.Status;
    }

    /// <summary>Waits while a prepared result closes a dialog, and returns whether there was one.</summary>
    public bool WaitForAnswer(RequestScope scope) => _pick is { Ended.IsCompleted: false } pick
        && (pick.Status.State == PickState.Delivered || Find(scope) is not null) && scope.Wait(pick.Ended.Wait);

    public void Dispose() => _pick?.Withdraw();

    [SuppressMessage("Performance", "CA1859", Justification = "Only .NET Framework has one kind.")]
    private static ISystemPicker? Find(RequestScope scope)
    {
#if NET
        if (!OperatingSystem.IsWindows())
            return GtkPicker.Find(scope);
#endif
        return Win32Picker.Find();
    }

    private static void Watch(PreparedPick pick)
    {
        try
        {
            while (!pick.Ended.Wait(PollMs) && pick.Status.State == PickState.Prepared)
            {
                var scope = new RequestScope(0, AnswerWithinMs, Access.Input);
                if (Find(scope) is { } picker && pick.TryClaim())
                    pick.Finish(Answer(picker, pick, scope));
            }
        }
        finally
        {
            pick.Withdraw();
        }
    }

    /// <summary>Returns the failure, if any. The dialog is then cancelled, as no one else would close it.</summary>
    private static string? Answer(ISystemPicker picker, PreparedPick pick, RequestScope scope)
    {
        try
        {
            if (pick.Path is { } path)
                picker.Accept(path, pick.IsForMissingPath, scope);
            else
                picker.Cancel(scope);
            return null;
        }
        catch (Exception refusal) when (refusal is ProbeException or IOException or UnauthorizedAccessException)
        {
            try
            {
                picker.Cancel(new RequestScope(0, AnswerWithinMs, Access.Input));
                return $"{refusal.Message}, and was cancelled";
            }
            catch (ProbeException)
            {
                return refusal.Message;
            }
        }
    }
}
