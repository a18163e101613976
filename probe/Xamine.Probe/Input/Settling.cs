using Xamine.Probe.Adapters;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Input;

/// <summary>Waits for a UI thread to go idle, to draw, and to raise no more change events.</summary>
internal sealed class Settling<T>(IAdapter<T> adapter, IdleChanges<T> changes) where T : class
{
    // An endless animation or timer may never leave the thread idle.
    private const int IdleWithinMs = 250;

    // An element that moves looks still until a frame is drawn, and a loaded machine draws late.
    private const int DrawnWithinMs = 1500;

    private volatile int _eventsBeforeFrame;

    /// <summary>Returns false if the thread took no work before the deadline, or has ended.</summary>
    public bool WaitForTurn(UiThread thread, RequestScope scope)
    {
        var reached = new ManualResetEventSlim(false, spinCount: 0);
        var withdraw = thread.Post(reached.Set);
        scope.Wait(ms => reached.Wait(ms) || HasEnded(thread));
        if (!reached.IsSet)
            withdraw();
        return reached.IsSet;
    }

    /// <summary>A window may have a thread of its own, which ends when it closes. The last ends with the app.</summary>
    public bool HasEnded(UiThread thread) => thread.HasEnded && adapter.Threads is { Count: > 0 };

    /// <summary>
    /// Asks, on the UI thread, for the frame that shows what has just been done. A request that waits for the thread
    /// to go idle misses that frame, and gets the next.
    /// </summary>
    public Frame RequestFrame() => new(NextFrames(), changes.EventCount);

    /// <summary>The requested frame is enough if nothing has changed since it was asked for.</summary>
    public void WaitUntilDrawn(UiThread thread, RequestScope scope, Frame? requested = null)
    {
        RoundTrip(thread.PostWhenIdle, scope, IdleWithinMs);
        _eventsBeforeFrame = changes.EventCount;
        var frame = requested?.EventCount == _eventsBeforeFrame ? requested.Drawn : null;
        RoundTrip(drawn => thread.Post(() => After(frame ?? NextFrames(), drawn)), scope, DrawnWithinMs);
    }

    /// <summary>Returns at once if nothing has changed since the last frame was asked for.</summary>
    public void WaitUntilQuiet(RequestScope scope, uint withinMs)
    {
        var waited = System.Diagnostics.Stopwatch.StartNew();
        while (changes.EventCount != _eventsBeforeFrame && waited.ElapsedMilliseconds < withinMs && !scope.IsCancelled)
        {
            if (adapter.Threads.FirstOrDefault(thread => !thread.IsStalled) is not { } answering)
                return;
            WaitUntilDrawn(answering, scope);
        }
    }

    private static bool RoundTrip(Func<Action, Action> post, RequestScope scope, int limitMs)
    {
        var reached = new ManualResetEventSlim(false, spinCount: 0);
        var withdraw = post(reached.Set);
        if (scope.Wait(reached.Wait, limitMs))
            return true;
        withdraw();
        return false;
    }

    private static void After(Task task, Action next) => task.ContinueWith(
        _ => next(), CancellationToken.None, TaskContinuationOptions.ExecuteSynchronously, TaskScheduler.Default);

    private Task NextFrames()
    {
        try
        {
            return Task.WhenAll(
                adapter.Tree.Windows().Where(window => !adapter.Tree.IsHidden(window)).Select(adapter.Input.NextFrame));
        }
        catch (Exception)
        {
            // A window that is closing draws no more frames.
            return Task.CompletedTask;
        }
    }
}
