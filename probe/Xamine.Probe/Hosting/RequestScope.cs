using System.Diagnostics;

namespace Xamine.Probe.Hosting;

/// <summary>One request's deadline, cancellation and rights.</summary>
public sealed class RequestScope
{
    private const int CancellationPollMs = 25;
    private readonly Stopwatch _age = Stopwatch.StartNew();
    private readonly uint _timeoutMs;
    private readonly Access _access;
    private volatile bool _cancelled;

    internal RequestScope(uint client, uint timeoutMs, Access access)
    {
        Client = client;
        _timeoutMs = timeoutMs;
        _access = access;
    }

    internal event Action? Cancelling;

    internal uint Client { get; }

    /// <summary>The names that are secrets to this request alone.</summary>
    internal IReadOnlyList<string> Concealed { get; set; } = [];

    internal long UiTicks { get; set; }

    internal long LongestUiTicks { get; set; }

    internal bool IsCancelled => _cancelled;

    internal int RemainingMs => (int)Math.Max(0, Math.Min(int.MaxValue, _timeoutMs - _age.ElapsedMilliseconds));

    internal void Cancel()
    {
        _cancelled = true;
        Cancelling?.Invoke();
    }

    internal RequestScope Require(Access needed)
    {
        if (_access >= needed)
            return this;
        if (AgentLink.Ceiling < needed)
        {
            var ceiling = AgentLink.Ceiling.ToString().ToLowerInvariant();
            throw new ProbeException(
                ErrorCode.ActionRefused,
                $"the app allows at most {ceiling} access; its XamineAgentOptions.MaxAccess sets that");
        }
        throw needed == Access.Input
            ? new ProbeException(ErrorCode.InputDisabled, "this session may only read")
            : new ProbeException(ErrorCode.MutationDisabled, "this session may not change properties");
    }

    /// <summary>Waits in slices, and returns false when the time is up or the request is cancelled.</summary>
    public bool Wait(Func<int, bool> waitMs, int limitMs = int.MaxValue)
    {
        var end = _age.ElapsedMilliseconds + Math.Min(limitMs, RemainingMs);
        while (!waitMs((int)Math.Max(0, Math.Min(CancellationPollMs, end - _age.ElapsedMilliseconds))))
        {
            if (_cancelled || _age.ElapsedMilliseconds >= end)
                return false;
        }
        return true;
    }

    /// <summary>Waits for a task, and returns false when the time is up or the request is cancelled.</summary>
    internal bool WaitFor(Task task)
    {
        task.ObserveFault();
        return Wait(ms => Task.WaitAny([task], ms) == 0);
    }

    /// <summary>The error for a wait that ended early: the given one, unless the request was cancelled.</summary>
    public ProbeException Failure(ErrorCode code, string message) =>
        _cancelled ? new ProbeException(ErrorCode.Cancelled, "cancelled") : new ProbeException(code, message);
}
