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

    /// <summary>Returns whether some thread has taken no work for a second, and waits that long if it must.</summary>
    public static bool AreFrozen(this IReadOnlyList<UiThread> threads, RequestScope scope)
    {
        const int FrozenAfterMs = 1000;
        foreach (var thread in threads)
            thread.Ping();
        while (threads.Any(thread => thread.IsPinged) && !scope.IsCancelled)
        {
            if (threads.Any(thread => thread.BlockedMs >= FrozenAfterMs))
                return true;
            Thread.Sleep(2);
        }
        return false;
    }
}
