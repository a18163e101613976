using Xamine.Probe.Adapters;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Input;

/// <summary>Runs an action's steps, one to a turn of the UI thread, and tells when they have taken effect.</summary>
internal sealed class InputRunner<T> where T : class
{
    private readonly IAdapter<T> _adapter;
    private readonly ElementServices<T> _services;
    private readonly Locator<T> _locator;
    private readonly ProbeSession _session;
    private volatile Batch<T>? _batch;
    private volatile StallMeter? _stalls;

    public InputRunner(IAdapter<T> adapter, ElementServices<T> services, Locator<T> locator, ProbeSession session)
    {
        _adapter = adapter;
        _services = services;
        _locator = locator;
        _session = session;
        Held = new HeldInput<T>(adapter, services.Refs, session.Log);
        Settling = new Settling<T>(adapter, services.Changes);
        session.InputLock.Releasing += () =>
        {
            if (_batch is { } last)
                Held.ReleaseGestureOf(last.Client);
            _batch?.Withdraw();
            StopWatching();
            _batch = null;
            _stalls?.Stop();
            _stalls = null;
        };
    }

    public HeldInput<T> Held { get; }

    public Settling<T> Settling { get; }

    public uint BlockedMs => _stalls?.LongestMs ?? 0;

    public InputReply Start(InputCall call, RequestScope scope)
    {
        scope.Require(Access.Input);
        var element = _services.Refs.Find(call.Element);
        var thread = _adapter.ThreadOf(element);
        Held.Expect(thread, call.Steps);
        Batch<T>? batch = null;
        return thread.Run(
            scope,
            () =>
            {
                if (!_session.InputLock.IsHeldBy(scope.Client))
                    throw new ProbeException(ErrorCode.SessionBusy, "input needs the session's input lock");
                var window = _services.Refs.Verify(element, call.Element);
                if (_locator.Compare(window, element, call.Expect) is { } difference)
                    return new InputReply { Difference = difference };

                StopWatching();
                var receipt = new ReceiptLog<T>(_adapter, _services, _locator, element);
                if (_batch?.Receipt is { } earlier)
                    receipt.Continue(earlier);
                _batch = batch = new Batch<T>(scope.Client, thread, window, element, call.Steps);
                batch.Watch = _adapter.Watcher.Watch(element, receipt);
                batch.Receipt = batch.Watch is null ? null : receipt;
                _stalls ??= new StallMeter(thread);
                return new InputReply();
            },
            then: _ => RunNext(batch));
    }

    public SettleReply Settle(RequestScope scope)
    {
        var batch = _batch;
        var idle = true;
        foreach (var thread in batch is null ? _adapter.Threads.Where(thread => !thread.IsStalled) : [batch.Thread])
        {
            do
                idle = Settling.WaitForTurn(thread, scope);
            while (idle && batch is { Steps.IsEmpty: false } && scope.RemainingMs > 0 && !scope.IsCancelled);
            if (idle)
                Settling.WaitUntilDrawn(thread, scope, batch?.TakeFrame());
            idle |= Settling.HasEnded(thread);
        }
        return new SettleReply
        {
            Idle = idle,
            PendingSteps = (uint)(batch?.Steps.Count ?? 0),
            StartedSteps = batch?.Started ?? 0,
            Refusal = batch?.Refusal,
            SecretField = batch?.SecretField,
            Answer = batch?.Answer,
            Receipt = batch?.Receipt?.Read(),
            BlockedMs = BlockedMs,
        };
    }

    private static string? TextOf(IStep step) => (step as KeyStep)?.Text ?? (step as TextStep)?.Text;

    private void StopWatching()
    {
        if (_batch is { Watch: { } watch } last)
            last.Thread.PostGuarded(_session.Log, "stop watching input", watch.Dispose);
    }

    private void RunNext(Batch<T>? batch)
    {
        if (batch is null || !_session.InputLock.IsHeldBy(batch.Client) || !batch.Steps.TryDequeue(out var step))
            return;

        // The next step is posted first, because a handler that shows a dialog does not return until it closes.
        if (!batch.Steps.IsEmpty)
            batch.Thread.Post(() => RunNext(batch));
        Action? rawInput = null;
        _session.InputLock.NoteInput();
        if (batch.Receipt is { } receipt)
            receipt.Step = batch.Started;
        try
        {
            if (step is ActionStep action)
                RunAction(batch, action);
            else
                rawInput = Held.Perform(batch.Client, batch.Window, batch.Element, step);
            batch.Started++;
            NoteSecret(batch, step);
        }
        catch (ProbeException refusal)
        {
            batch.Refuse(refusal.Message);
        }
        catch (Exception exception)
        {
            batch.Started++;
            _services.Problems.RecordException(exception);
            batch.Refuse(_session.Secrets.Scrub(Diagnostics.ExceptionFacts.Summary(exception)));
        }

        // This is outside the try, so that a handler's exception reaches the app as it would from a real device.
        rawInput?.Invoke();
        if (batch.Steps.IsEmpty && step is ClickStep or HoverStep { IsApproach: true })
            batch.KeepFrame(Settling.RequestFrame());
    }

    private void RunAction(Batch<T> batch, ActionStep action)
    {
        var outcome = AgentLink.Invoke(batch.Element, action);
        batch.Answer = _session.Secrets.Scrub(Values.ValueText.Cut(outcome.Item2));
        if (!outcome.Item1)
            batch.Refuse(batch.Answer);
    }

    /// <summary>This runs at each step, because a Tab among the keys may lead into a password box.</summary>
    private void NoteSecret(Batch<T> batch, IStep step)
    {
        if (TextOf(step) is not { } text || _adapter.Input.Focused is not { } field || !_adapter.Tree.IsInSecret(field))
            return;
        var id = _services.Refs.IdOf(field);
        if (batch.SecretField != id)
        {
            _session.Secrets.Remember(
                text + string.Concat(batch.Steps.Select(TextOf).TakeWhile(next => next is not null)));
        }
        batch.SecretField = id;
    }
}
