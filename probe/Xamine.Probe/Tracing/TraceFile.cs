using Xamine.Probe.Hosting;

namespace Xamine.Probe.Tracing;

/// <summary>One session of the runtime's EventPipe, copied into a file that is deleted with this object.</summary>
internal sealed class TraceFile : IDisposable
{
    private const long MaxBytes = 1L << 30;
    private const string Runtime = "Microsoft-Windows-DotNETRuntime";
    private const string Sampler = "Microsoft-DotNETCore-SampleProfiler";
    private const ulong CollectionsAndCompilations = 0x11;
    private const ulong HeapDump = 0x1980001;

    private readonly FileStream _file;
    private readonly TaskCompletionSource _copied = new();
    private readonly ulong _session;
    private volatile ProbeException? _failure;
    private int _isStopping;

    private TraceFile(FileStream file, Stream port, ulong session)
    {
        (_file, _session) = (file, session);
        Workers.Run(() => Copy(port));
    }

    /// <summary>Returns null if there is no diagnostics port. A heap has been dumped when this returns.</summary>
    public static TraceFile? Start(TraceKind kind, string path)
    {
        if (DiagnosticsPort.Open() is not { } port)
            return null;
        FileStream? file = null;
        try
        {
            file = new FileStream(
                path, FileMode.Create, FileAccess.Write, FileShare.Read | FileShare.Delete, 0,
                FileOptions.DeleteOnClose);
            return new TraceFile(file, port, kind switch
            {
                TraceKind.Heap => DiagnosticsPort.StartSession(port, 1024, false, [(Runtime, HeapDump)]),
                TraceKind.Stacks => DiagnosticsPort.StartSession(port, 64, true, [(Sampler, 0)]),
                _ => DiagnosticsPort.StartSession(
                    port, 256, true, [(Sampler, 0), (Runtime, CollectionsAndCompilations)]),
            });
        }
        catch (Exception exception) when (HeldFiles.IsRefusal(exception))
        {
            port.Dispose();
            file?.Dispose();
            throw new ProbeException(ErrorCode.IoError, $"the app cannot start a trace: {exception.Message}");
        }
    }

    /// <summary>Returns when the file is whole.</summary>
    public void Finish(RequestScope scope)
    {
        Stop();
        if (!scope.Wait(_copied.Task.Wait))
            throw scope.Failure(ErrorCode.IoError, "the runtime did not finish its trace in time");
        if (_failure is { } failure)
            throw failure;
    }

    public void Dispose()
    {
        Stop();
        lock (_file)
            _file.Dispose();
    }

    private void Stop()
    {
        if (Interlocked.Exchange(ref _isStopping, 1) == 0)
            Workers.Run(() => DiagnosticsPort.StopSession(_session));
    }

    /// <summary>This reads to the end whatever happens to the file, or the runtime could not end its session.</summary>
    private void Copy(Stream port)
    {
        try
        {
            var buffer = new byte[64 << 10];
            while (port.Read(buffer) is > 0 and var length)
            {
                if (_failure is null && (_failure = Append(buffer.AsSpan(0, length))) is not null)
                    Stop();
            }
        }
        catch (IOException broken)
        {
            _failure ??= new ProbeException(ErrorCode.IoError, $"the trace was cut short: {broken.Message}");
        }
        finally
        {
            port.Dispose();
            _copied.SetResult();
        }
    }

    private ProbeException? Append(ReadOnlySpan<byte> bytes)
    {
        try
        {
            lock (_file)
            {
                _file.Write(bytes);
                return _file.Position > MaxBytes ? new(ErrorCode.LimitExceeded, "the trace has over 1 GB") : null;
            }
        }
        catch (Exception exception) when (exception is IOException or ObjectDisposedException)
        {
            return new(ErrorCode.IoError, $"the app cannot write its trace: {exception.Message}");
        }
    }
}
