using System.Collections;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Threading;

internal static class UiThreads
{
    /// <summary>Runs the work on each thread, and returns how many were busy. It throws if all were.</summary>
    public static uint RunOnEach(this IReadOnlyList<UiThread> threads, RequestScope scope, Action<UiThread> work) =>
        threads.RunOnEach(scope, work, afterwards: _ => { });

    /// <summary>Like <c>RunOnEach</c>, for a <see cref="SlicedRead"/>. One thread's ends before the next.</summary>
    public static uint ReadOnEach(
        this IReadOnlyList<UiThread> threads, RequestScope scope, Func<int> version, Func<UiThread, IEnumerable> start)
    {
        SlicedRead? read = null;
        return threads.RunOnEach(
            scope,
            thread => (read = new SlicedRead(() => start(thread), version)).RunSlice(),
            afterwards: thread => read?.Finish(thread, scope));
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

    private static uint RunOnEach(
        this IReadOnlyList<UiThread> threads, RequestScope scope, Action<UiThread> work, Action<UiThread> afterwards)
    {
        while (threads.Count > 1)
        {
            var busy = 0u;
            foreach (var thread in threads)
            {
                if (thread.TryRun(scope, () => work(thread)))
                    afterwards(thread);
                else
                    busy++;
            }
            if (busy < threads.Count)
                return busy;
            if (scope.IsCancelled || scope.RemainingMs == 0)
                throw UiThread.Busy(scope);
        }

        foreach (var thread in threads)
        {
            thread.Run(scope, () => work(thread));
            afterwards(thread);
        }
        return 0;
    }
}
