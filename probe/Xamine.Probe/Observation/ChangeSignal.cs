using Xamine.Probe.Hosting;

namespace Xamine.Probe.Observation;

/// <summary>Counts the app's changes, and wakes the requests that wait for one. Any thread may call this.</summary>
internal sealed class ChangeSignal
{
    private readonly object _gate = new();
    private int _events = 1;
    private int _changes;
    private int _waiters;

    public uint Events => (uint)Volatile.Read(ref _events);

    public uint Changes => (uint)Volatile.Read(ref _changes);

    public void RaiseChange()
    {
        Interlocked.Increment(ref _changes);
        RaiseRedraw();
    }

    public void RaiseRedraw()
    {
        Interlocked.Increment(ref _events);
        if (Volatile.Read(ref _waiters) > 0)
            Wake();
    }

    /// <summary>Sleeps until there is an event, so that a watched app that is idle does no work.</summary>
    public void WaitPast(uint events, RequestScope scope)
    {
        scope.Cancelling += Wake;
        Interlocked.Increment(ref _waiters);
        lock (_gate)
        {
            while (Events == events && !scope.IsCancelled && scope.RemainingMs > 0)
                Monitor.Wait(_gate, scope.RemainingMs);
        }
        Interlocked.Decrement(ref _waiters);
    }

    private void Wake()
    {
        lock (_gate)
            Monitor.PulseAll(_gate);
    }
}
