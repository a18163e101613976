using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Leaks;

internal static class Garbage
{
    private const int StepWithinMs = 2000;

    /// <summary>Gives finalizers and the frameworks' idle work the chance to let go of what they hold.</summary>
    public static void Collect(IEnumerable<UiThread> threads, RequestScope scope)
    {
        foreach (var thread in threads)
            WaitFor(done => thread.PostWhenIdle(done), scope);
        GC.Collect();
        // The app's own finalizer may never return.
        WaitFor(
            done => Workers.Run(() =>
            {
                GC.WaitForPendingFinalizers();
                done();
            }),
            scope);
        foreach (var thread in threads)
            WaitFor(done => thread.PostWhenIdle(done), scope);
    }

    private static void WaitFor(Action<Action> start, RequestScope scope)
    {
        var finished = new TaskCompletionSource();
        start(finished.SetResult);
        scope.Wait(finished.Task.Wait, StepWithinMs);
    }
}
