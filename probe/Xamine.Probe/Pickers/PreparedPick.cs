using System.Diagnostics;

namespace Xamine.Probe.Pickers;

/// <summary>The result of the app's next file dialog. One dialog can claim it, while it has not expired.</summary>
public sealed class PreparedPick
{
    private readonly TaskCompletionSource<bool> _ended = new();
    private readonly Stopwatch _age = Stopwatch.StartNew();
    private readonly PreparePickCall _call;
    private PickState _state = PickState.Prepared;
    private string? _failure;

    internal PreparedPick(PreparePickCall call) => _call = call;

    /// <summary>The path, or null when the dialog is to be cancelled.</summary>
    public string? Path => _call.Outcome == PickOutcome.Cancelled ? null : _call.Path;

    internal string Id => _call.Id;

    internal bool IsForMissingPath => _call.Outcome is PickOutcome.DeletedPath or PickOutcome.UnavailablePath;

    internal Task Ended => _ended.Task;

    internal PickStatus Status
    {
        get
        {
            lock (_ended)
            {
                if (_state == PickState.Prepared && _age.ElapsedMilliseconds > _call.TtlMs)
                    _state = PickState.Expired;
                return new PickStatus { State = _state, Outcome = _call.Outcome, Path = Path, Failure = _failure };
            }
        }
    }

    public bool TryClaim() => TryLeavePrepared(PickState.Delivered);

    /// <summary>The code that claimed the pick calls this when it is done.</summary>
    public void Finish(string? failure)
    {
        lock (_ended)
        {
            if (failure is not null)
                _state = PickState.Failed;
            _failure = failure;
        }
        _ended.TrySetResult(true);
    }

    public void WhenEnded(Action act) =>
        Ended.ContinueWith(
            _ => act(), CancellationToken.None, TaskContinuationOptions.ExecuteSynchronously, TaskScheduler.Default);

    /// <summary>Returns true if the pick was still waiting.</summary>
    internal bool Withdraw()
    {
        var wasWaiting = TryLeavePrepared(PickState.NotPrepared);
        if (Status.State is PickState.NotPrepared or PickState.Expired)
            _ended.TrySetResult(true);
        return wasWaiting;
    }

    private bool TryLeavePrepared(PickState next)
    {
        lock (_ended)
        {
            if (Status.State != PickState.Prepared)
                return false;
            _state = next;
            return true;
        }
    }
}
