using System.Collections.Concurrent;
using Xamine.Probe.Adapters;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Input;

/// <summary>Runs an action's steps, one to a turn of the UI thread, and tells when they have taken effect.</summary>
internal sealed class InputRunner<T> where T : class
{
    // An endless animation or timer may never leave the thread idle.
    private const int QuietWithinMs = 250;

    // An element that moves looks still until a frame is drawn, and a loaded machine draws late.
    private const int DrawnWithinMs = 1500;
    private readonly IAdapter<T> _adapter;
    private readonly ElementServices<T> _services;
    private readonly Locator<T> _locator;
    private readonly ProbeSession _session;
    private volatile Batch? _batch;

    public InputRunner(IAdapter<T> adapter, ElementServices<T> services, Locator<T> locator, ProbeSession session)
    {
        _adapter = adapter;
        _services = services;
        _locator = locator;
        _session = session;
        Held = new HeldInput<T>(adapter, session.Log);
        session.InputLock.Releasing += () =>
        {
            if (_batch is { } last)
                Held.ReleaseGestureOf(last.Client);
            _batch?.Withdraw();
            _batch = null;
        };
    }

    public HeldInput<T> Held { get; }

    public InputReply Start(InputCall call, RequestScope scope)
    {
        scope.Require(Access.Input);
        var element = _services.Refs.Find(call.Element);
        var thread = _adapter.ThreadOf(element);
        Held.Expect(thread, call.Steps);
        Batch? batch = null;
        return thread.Run(
            scope,
            () =>
            {
                if (!_session.InputLock.IsHeldBy(scope.Client))
                    throw new ProbeException(ErrorCode.SessionBusy, "input needs the session's input lock");
                var window = _services.Refs.Verify(element, call.Element);
                if (_locator.Compare(window, element, call.Expect) is { } difference)
                    return new InputReply { Difference = difference };

                _batch = batch = new Batch(scope.Client, thread, window, element, call.Steps);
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
                idle = RoundTrip(thread.Post, scope, int.MaxValue);
            while (idle && batch is { Steps.IsEmpty: false } && scope.RemainingMs > 0 && !scope.IsCancelled);
            if (idle)
                WaitUntilDrawn(thread, scope);
        }
        return new SettleReply
        {
            Idle = idle,
            PendingSteps = (uint)(batch?.Steps.Count ?? 0),
            StartedSteps = batch?.Started ?? 0,
            Refusal = batch?.Refusal,
            SecretField = batch?.SecretField,
            Answer = batch?.Answer,
        };
    }

    private static string? TextOf(IStep step) => (step as KeyStep)?.Text ?? (step as TextStep)?.Text;

    private static bool RoundTrip(Func<Action, Action> post, RequestScope scope, int limitMs)
    {
        var reached = new ManualResetEventSlim(false, spinCount: 0);
        var withdraw = post(reached.Set);
        if (scope.Wait(reached.Wait, limitMs))
            return true;
        withdraw();
        return false;
    }

    private void WaitUntilDrawn(UiThread thread, RequestScope scope)
    {
        RoundTrip(thread.PostWhenIdle, scope, QuietWithinMs);
        RoundTrip(drawn => thread.Post(() => WhenDrawn(drawn)), scope, DrawnWithinMs);
    }

    private void WhenDrawn(Action drawn)
    {
        try
        {
            var frames = _adapter.Tree.Windows()
                .Where(window => !_adapter.Tree.IsHidden(window))
                .Select(_adapter.Input.NextFrame);
            Task.WhenAll(frames).ContinueWith(
                _ => drawn(),
                CancellationToken.None,
                TaskContinuationOptions.ExecuteSynchronously,
                TaskScheduler.Default);
        }
        catch (Exception)
        {
            // A window that is closing draws no more frames.
            drawn();
        }
    }

    private void RunNext(Batch? batch)
    {
        if (batch is null || !_session.InputLock.IsHeldBy(batch.Client) || !batch.Steps.TryDequeue(out var step))
            return;

        // The next step is posted first, because a handler that shows a dialog does not return until it closes.
        if (!batch.Steps.IsEmpty)
            batch.Thread.Post(() => RunNext(batch));
        Action? rawInput = null;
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
    }

    private void RunAction(Batch batch, ActionStep action)
    {
        // The step counts as started, because the app has been called even if it then refuses.
        batch.Started++;
        var outcome = AgentLink.Invoke(batch.Element, action);
        batch.Answer = _session.Secrets.Scrub(Values.ValueText.Cut(outcome.Item2));
        if (!outcome.Item1)
            batch.Refuse(batch.Answer);
    }

    /// <summary>This runs at each step, because a Tab among the keys may lead into a password box.</summary>
    private void NoteSecret(Batch batch, IStep step)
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

    private sealed class Batch(uint client, UiThread thread, T window, T element, List<IStep> steps)
    {
        public uint Client { get; } = client;

        public UiThread Thread { get; } = thread;

        public T Window { get; } = window;

        public T Element { get; } = element;

        public ConcurrentQueue<IStep> Steps { get; } = new(steps);

        public string? Refusal { get; private set; }

        public uint Started { get; set; }

        public uint? SecretField { get; set; }

        public string? Answer { get; set; }

        public void Refuse(string why)
        {
            Refusal = why;
            Withdraw();
        }

        public void Withdraw()
        {
            while (Steps.TryDequeue(out _))
            {
            }
        }
    }
}
