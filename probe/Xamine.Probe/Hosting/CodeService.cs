using Xamine.Probe.Adapters;

namespace Xamine.Probe.Hosting;

/// <summary>Answers the calls that reload or trace the app's code.</summary>
internal sealed class CodeService<T> : IDisposable where T : class
{
#if NET
    private readonly IAdapter<T> _adapter;
    private readonly ElementServices<T> _services;
    private readonly ProbeSession _session;
    private readonly Tracing.TraceService<T> _traces;

    public CodeService(IAdapter<T> adapter, ElementServices<T> services, ProbeSession session)
    {
        (_adapter, _services, _session) = (adapter, services, session);
        _traces = new Tracing.TraceService<T>(adapter, services.Refs, session.Folder);
    }

    /// <summary>Returns null for any other call.</summary>
    public Reply? Handle(IMethod method, RequestScope scope) => method switch
    {
        CodeStateCall => new Reply(Deltas.AppliedDeltas.State()),
        ApplyDeltasCall call => new Reply(
            new Deltas.DeltaService<T>(_adapter, _session, _services.Problems)
                .Apply(call, scope.Require(_session.ReloadAccess))),
        DescribeXamlCall call => new Reply(Reloader(scope).Describe(call)),
        PatchXamlCall call => new Reply(Reloader(scope).Patch(call, scope)),
        StartTraceCall call => new Reply(_traces.Start(call, scope)),
        StopTraceCall => new Reply(_traces.Stop(scope)),
        LayoutTimesCall => new Reply(_traces.LayoutTimes(scope)),
        FrameSourcesCall call => new Reply(Symbols.AppCode.SourcesOf(call)),
        ViewModelTypesCall => new Reply(new Leaks.HeapTypeReader<T>(_adapter).ViewModels(scope)),
        HeapTypesCall call => new Reply(new Leaks.HeapTypeReader<T>(_adapter).Describe(call)),
        NamePathCall call =>
            new Reply(Leaks.PathNamer.Name(call, Leaks.InUse.Find(_adapter, scope), _adapter.Runtime)),
        _ => null,
    };

    public void OnDisconnect(uint client) => _traces.End(client);

    public void Dispose() => _traces.Dispose();

    private Reload.XamlReloader<T> Reloader(RequestScope scope)
    {
        scope.Require(_session.ReloadAccess);
        // A text that each edit changes would soon count as one that changes by itself.
        _session.InputLock.NoteInput();
        return new(_adapter, _services, _session);
    }
#else
#pragma warning disable CA1822, IDE0060 // .NET Framework can do none of this, and the members match those for .NET.
    public CodeService(IAdapter<T> adapter, ElementServices<T> services, ProbeSession session)
    {
    }

    public Reply? Handle(IMethod method, RequestScope scope) => method switch
    {
        CodeStateCall => new Reply(Deltas.AppliedDeltas.State()),
        StartTraceCall => new Reply(new StartTraceReply { Refusal = TraceRefusal.OldRuntime }),
        ViewModelTypesCall => new Reply(new ViewModelTypes()),
        _ => null,
    };

    public void OnDisconnect(uint client)
    {
    }

    public void Dispose()
    {
    }
#endif
}
