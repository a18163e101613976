using Xamine.Probe.Adapters;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Tracing;

/// <summary>A client's trace, with what the probe notes beside it.</summary>
internal sealed class Recording(TraceFile file, string fileName) : IDisposable
{
    private const int MaxSpans = 100_000;
    private readonly Dictionary<UiThread, List<TickSpan>> _ownWork = [];
    private readonly Cleanup _hooks = new();

    /// <summary>It is null if the framework does not time its elements.</summary>
    public LayoutLog? Layout { get; private set; }

    public void FollowWork(IEnumerable<UiThread> threads, IRuntimeFacts framework)
    {
        lock (_hooks)
        {
            foreach (var thread in threads)
                FollowOwnWork(thread);
            var log = new LayoutLog();
            if (framework.TimeLayout(log) is not { } timing)
                return;
            Layout = log;
            _hooks.Add(timing);
        }
    }

    public RecordedTrace Finish(IEnumerable<UiThread> threads, RequestScope scope)
    {
        lock (_hooks)
            _hooks.Dispose();
        var trace = new RecordedTrace { File = fileName };
        lock (_ownWork)
        {
            trace.UiThreads.AddRange(threads.Select(thread => new TracedThread
            {
                OsId = thread.OsId,
                BlockedMs = thread.BlockedMs,
                OwnWork = [.. _ownWork.GetValueOrDefault(thread) ?? []],
            }));
        }
        file.Finish(scope);
        return trace;
    }

    public void Dispose()
    {
        lock (_hooks)
            _hooks.Dispose();
        file.Dispose();
    }

    private void FollowOwnWork(UiThread thread)
    {
        var spans = _ownWork[thread] = [];
        void Note(long start, long end)
        {
            lock (_ownWork)
            {
                if (spans.Count < MaxSpans)
                    spans.Add(new TickSpan { Start = (ulong)start, End = (ulong)end });
            }
        }

        thread.Worked += Note;
        _hooks.Add(() => thread.Worked -= Note);
    }
}
