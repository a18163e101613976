using Xamine.Probe.Adapters;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Observation;

/// <summary>Follows the drawing of every window for as long as some client watches.</summary>
internal sealed class ChangeWatch<T>(IAdapter<T> adapter, ProbeSession session) : IDisposable where T : class
{
    private readonly HashSet<uint> _clients = [];
    private readonly Dictionary<UiThread, IDisposable?> _hooks = [];
    private volatile bool _isDisposed;

    public WatchReply Wait(WatchCall call, RequestScope scope)
    {
        session.Changes.WaitPast(call.After, scope);
        var reply = new WatchReply
        {
            Events = session.Changes.Events,
            Changes = session.Changes.Changes,
            Access = session.Access,
        };
        if (reply.Events == call.After)
            return reply;

        // The change may be a new window. The client's next read is posted after this, so no drawing is missed.
        var threads = adapter.Threads;
        lock (_clients)
        {
            if (!scope.IsCancelled && !_isDisposed)
                _clients.Add(scope.Client);
        }
        foreach (var thread in threads)
            thread.Post(() => Renew(thread));
        return reply;
    }

    public void OnDisconnect(uint client) => Leave(other => other == client);

    public void Dispose()
    {
        _isDisposed = true;
        Leave(_ => true);
    }

    private void Leave(Predicate<uint> isLeaving)
    {
        List<UiThread> hooked;
        lock (_clients)
        {
            if (_clients.RemoveWhere(isLeaving) == 0 || _clients.Count > 0)
                return;
            hooked = [.. _hooks.Keys];
        }
        foreach (var thread in hooked)
            thread.Post(() => Renew(thread));
    }

    private void Renew(UiThread thread)
    {
        lock (_clients)
        {
            foreach (var old in _hooks.Where(pair => pair.Key == thread || pair.Key.HasEnded).ToList())
            {
                _hooks.Remove(old.Key);
                old.Value?.Dispose();
            }
            if (_clients.Count > 0)
                _hooks[thread] = Follow();
        }
    }

    private IDisposable? Follow()
    {
        try
        {
            return adapter.FollowRedraws(session.Changes.RaiseRedraw);
        }
        catch (Exception)
        {
            // This runs on the app's own thread. The other events still tell of most changes.
            return null;
        }
    }
}
