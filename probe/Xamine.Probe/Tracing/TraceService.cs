using System.Collections.Concurrent;
using Xamine.Probe.Adapters;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;
using Xamine.Probe.Leaks;

namespace Xamine.Probe.Tracing;

/// <summary>Keeps each client's trace, and ends it when the client goes.</summary>
internal sealed class TraceService<T>(IAdapter<T> adapter, Refs<T> refs, RunFolder folder) : IDisposable
    where T : class
{
    private const int MaxTraces = 8;

    // Every session that asks for a heap gets each dump that is made while it lasts.
    private static readonly SemaphoreSlim HeapLock = new(1);
    private readonly ConcurrentDictionary<uint, Recording> _recordings = new();
    private int _lastNumber;

    public StartTraceReply Start(StartTraceCall call, RequestScope scope)
    {
        End(scope.Client);
        if (_recordings.Count >= MaxTraces)
            throw new ProbeException(ErrorCode.SessionBusy, $"{MaxTraces} other clients are tracing the app");
        var name = $"trace-{Environment.ProcessId}-{Interlocked.Increment(ref _lastNumber)}.nettrace";
        var path = folder.PathOf(name);
        if ((call.Kind == TraceKind.Heap ? DumpHeap(path, scope) : TraceFile.Start(call.Kind, path)) is not { } file)
            return new StartTraceReply { Refusal = TraceRefusal.DiagnosticsOff };
        var recording = new Recording(file, name);
        // The client's disconnect must find it, even if what follows throws.
        _recordings[scope.Client] = recording;
        if (call.Kind == TraceKind.Profile)
            recording.FollowWork(adapter.Threads, adapter.Runtime);
        foreach (var thread in adapter.Threads)
            thread.Ping();
        // The client may have gone before there was anything to end.
        if (scope.IsCancelled)
            End(scope.Client);
        return new StartTraceReply();
    }

    public RecordedTrace Stop(RequestScope scope)
    {
        var trace = Of(scope).Finish(adapter.Threads, scope);
        trace.Landmarks = adapter.Runtime.Landmarks;
        trace.InUseType = (ulong)typeof(InUse[]).TypeHandle.Value;
        return trace;
    }

    public LayoutTimes LayoutTimes(RequestScope scope) => Of(scope).Layout is { } log
        ? adapter.Threads[0].Run(scope, () => new LayoutReport<T>(adapter, refs).Of(log))
        : new LayoutTimes();

    public void End(uint client)
    {
        if (_recordings.TryRemove(client, out var recording))
            recording.Dispose();
    }

    public void Dispose()
    {
        foreach (var client in _recordings.Keys)
            End(client);
    }

    private Recording Of(RequestScope scope) => _recordings.GetValueOrDefault(scope.Client)
        ?? throw new ProbeException(ErrorCode.InvalidArgument, "no trace has been started");

    private TraceFile? DumpHeap(string path, RequestScope scope)
    {
        if (!scope.Wait(HeapLock.Wait))
            throw scope.Failure(ErrorCode.SessionBusy, "another client is reading the app's heap");
        TraceFile? file = null;
        try
        {
            Garbage.Collect(adapter.Threads, scope);
            InUse[] inUse = [.. InUse.Find(adapter, scope).Select(each => new InUse(each))];
            file = TraceFile.Start(TraceKind.Heap, path);
            GC.KeepAlive(inUse);
            file?.Finish(scope);
            return file;
        }
        catch
        {
            file?.Dispose();
            throw;
        }
        finally
        {
            HeapLock.Release();
        }
    }
}
