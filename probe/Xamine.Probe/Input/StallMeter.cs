using System.Diagnostics;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Input;

/// <summary>Measures the longest time for which a UI thread takes no work, without the probe's own reads.</summary>
internal sealed class StallMeter
{
    private const int PauseMs = 20;
    private readonly UiThread _thread;
    private readonly object _gate = new();
    private long? _postedAt;
    private long _longest;
    private bool _isStopped;

    /// <summary>Call this on the UI thread, just before the input.</summary>
    public StallMeter(UiThread thread)
    {
        _thread = thread;
        Post();
        Workers.Run(Repeat);
    }

    /// <summary>The longest stall so far, which may be one that has not ended.</summary>
    public uint LongestMs
    {
        get
        {
            lock (_gate)
                return (uint)(Math.Max(_longest, Now - _postedAt ?? 0) * 1000 / Stopwatch.Frequency);
        }
    }

    // This clock stands still while the probe itself holds the thread.
    private long Now => Stopwatch.GetTimestamp() - _thread.ProbeTicks;

    public void Stop()
    {
        lock (_gate)
        {
            _isStopped = true;
            // The stall outlasts its action, and a later reply says how long it has been.
            if (_postedAt is { } postedAt)
                _thread.Ping(postedAt + _thread.ProbeTicks);
            Monitor.Pulse(_gate);
        }
    }

    private void Repeat()
    {
        while (true)
        {
            lock (_gate)
            {
                if (_isStopped || Monitor.Wait(_gate, PauseMs))
                    return;
                if (_postedAt is not null)
                    continue;
            }
            Post();
        }
    }

    private void Post()
    {
        lock (_gate)
            _postedAt = Now;
        _thread.Post(() =>
        {
            lock (_gate)
            {
                _longest = Math.Max(_longest, Now - _postedAt ?? 0);
                _postedAt = null;
            }
        });
    }
}
