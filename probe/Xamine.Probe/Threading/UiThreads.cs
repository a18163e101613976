using Xamine.Probe.Hosting;

namespace Xamine.Probe.Threading;

internal static class UiThreads
{
    /// <summary>Runs the work on each thread, and returns how many were busy. It throws if all were.</summary>
    public static uint RunOnEach(this IReadOnlyList<UiThread> threads, RequestScope scope, Action<UiThread> work)
    {
        while (threads.Count > 1)
        {
            var busy = threads.Count(thread => !thread.TryRun(scope, () => work(thread)));
            if (busy < threads.Count)
                return (uint)busy;
            if (scope.IsCancelled || scope.RemainingMs == 0)
                throw UiThread.Busy(scope);
        }

        foreach (var thread in threads)
            thread.Run(scope, () => work(thread));
        return 0;
    }
}
