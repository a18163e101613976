namespace Xamine.Probe.Hosting;

/// <summary>The probe's own threads. The app's pool may be starved, and is not ours to fill.</summary>
internal static class Workers
{
    // Jobs go to the waiting threads in turn, so steady light work would keep any number of them alive.
    private const int MaxIdleThreads = 8;
    private static readonly TimeSpan IdleTimeout = TimeSpan.FromMinutes(1);
    private static readonly Queue<Action> Jobs = new();
    private static int _idle;

    public static void Run(Action job)
    {
        lock (Jobs)
        {
            Jobs.Enqueue(job);
            if (Jobs.Count <= _idle)
            {
                Monitor.Pulse(Jobs);
                return;
            }
        }
        var thread = new Thread(Work) { IsBackground = true, Name = "Xamine" };
        // The caller may be one of the app's threads, whose async locals this one must not keep alive.
#if NET
        thread.UnsafeStart();
#else
        using (ExecutionContext.IsFlowSuppressed() ? null : (IDisposable)ExecutionContext.SuppressFlow())
            thread.Start();
#endif
    }

    private static void Work()
    {
        while (RunOne())
        {
        }
    }

    // This is a separate method, so that an idle thread's stack keeps no finished job alive.
    private static bool RunOne()
    {
        Action job;
        lock (Jobs)
        {
            while (Jobs.Count == 0)
            {
                if (_idle >= MaxIdleThreads)
                    return false;
                _idle++;
                var woken = Monitor.Wait(Jobs, IdleTimeout);
                _idle--;
                if (!woken && Jobs.Count == 0)
                    return false;
            }
            job = Jobs.Dequeue();
        }
        try
        {
            job();
        }
        catch (Exception)
        {
            // An unhandled exception would end the app. Each job reports its own failures.
        }
        return true;
    }
}
