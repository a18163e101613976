using System.Collections.Concurrent;
using Xamine.Probe.Adapters;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Experiments;

/// <summary>The states that each client has forced. They never outlive its connection.</summary>
internal sealed class ForcedStates<T>(IAdapter<T> adapter, LogFile log) where T : class
{
    private readonly ConcurrentDictionary<uint, Forced> _forced = new();

    /// <summary>Called on the element's thread.</summary>
    public Done Force(T element, ForceCall call, RequestScope scope)
    {
        var undo = _forced.GetOrAdd(scope.Client, _ => new(adapter.ThreadOf(element), new())).Undo;
        Unwind(undo);
        adapter.Editor.Force(element, call.States, undo);

        // The disconnect may have come just before this was recorded.
        if (scope.IsCancelled)
            Unwind(undo);
        return new Done();
    }

    public Done Release(RequestScope scope)
    {
        if (_forced.TryGetValue(scope.Client, out var forced))
            forced.Thread.Run(scope, () => Unwind(forced.Undo));
        _forced.TryRemove(scope.Client, out _);
        return new Done();
    }

    public void OnDisconnect(uint client)
    {
        if (_forced.TryRemove(client, out var forced))
            forced.Thread.PostGuarded(log, "release a forced state", () => Unwind(forced.Undo));
    }

    private static void Unwind(Stack<Action> undo)
    {
        while (undo.Count > 0)
            undo.Pop()();
    }

    private sealed class Forced(UiThread thread, Stack<Action> undo)
    {
        public UiThread Thread => thread;

        public Stack<Action> Undo => undo;
    }
}
