using Xamine.Probe.Diagnostics;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Adapters;

/// <summary>The core's per-element state, which an adapter may use.</summary>
public sealed class ElementServices<T> where T : class
{
    internal ElementServices(IAdapter<T> adapter, ProbeSession session)
    {
        Refs = new Refs<T>(adapter.Tree, session.RefCounter);
        Changes = new IdleChanges<T>(session.InputLock, session.Changes);
        Problems = new ProblemLog<T>(adapter, Refs, Changes, session);
    }

    public Refs<T> Refs { get; }

    public IdleChanges<T> Changes { get; }

    public ProblemLog<T> Problems { get; }
}
