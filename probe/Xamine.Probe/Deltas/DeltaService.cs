#if NET
using Xamine.Probe.Adapters;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Deltas;

internal sealed class DeltaService<T>(IAdapter<T> adapter, ProbeSession session, ProblemLog<T> problems)
    where T : class
{
    /// <summary>It takes one turn of the UI thread, so that no handler runs between the steps.</summary>
    public ApplyDeltasReply Apply(ApplyDeltasCall call, RequestScope scope)
    {
        session.InputLock.NoteInput();
        var updated = new HashSet<Type>();
        var names = new OutdatedNames(call.OutdatedNames);
        var threads = adapter.Threads;
        var reply = threads[0].Run(scope, () =>
        {
            var applied = AppliedDeltas.Apply(call, session.Folder, updated);
            if (applied.Refusal is null)
            {
                Refresh(updated, names);
                ReflectionCaches.AnnounceUpdate([.. updated]);
            }
            return applied;
        });
        foreach (var thread in threads.Skip(1).Where(_ => reply.Refusal is null))
            thread.PostGuarded(session.Log, "read bindings again", () => Refresh(updated, names));
        return reply;
    }

    private void Refresh(HashSet<Type> updated, OutdatedNames names)
    {
        Guarded(adapter.Refresher.ForgetMembers);
        foreach (var element in adapter.Tree.Descendants(adapter.Tree.Windows()).ToList())
        {
            Guarded(() =>
            {
                if (updated.Any(type => type.IsInstanceOfType(element)))
                    adapter.Refresher.Redraw(element);
                adapter.Refresher.ReadBindings(element, names);
                adapter.Refresher.RequeryCommand(element);
            });
        }
    }

    /// <summary>An edited converter or command may throw, and the update is in the app already.</summary>
    private void Guarded(Action refresh)
    {
        try
        {
            refresh();
        }
        catch (Exception exception)
        {
            problems.RecordException(exception);
        }
    }
}
#endif
