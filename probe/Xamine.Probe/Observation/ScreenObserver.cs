using Xamine.Probe.Adapters;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Observation;

/// <summary>Keeps the screen from before an action, so that only its differences need be sent afterwards.</summary>
internal sealed class ScreenObserver<T> where T : class
{
    private const int MaxAreas = 20_000;
    private readonly IAdapter<T> _adapter;
    private readonly Refs<T> _refs;
    private readonly IdleChanges<T> _changes;
    private volatile Snapshot? _before;
    private volatile Dictionary<uint, Task<List<CapturedLayer>>>? _pictures;

    public ScreenObserver(IAdapter<T> adapter, ElementServices<T> services, ProbeSession session)
    {
        _adapter = adapter;
        _refs = services.Refs;
        _changes = services.Changes;
        session.InputLock.Releasing += () =>
        {
            _before = null;
            _pictures = null;
        };
    }

    public TreeReply Observe(ObserveCall call, RequestScope scope)
    {
        var before = _before = Read([], scope);
        _pictures = before.Tree.Nodes.Count <= call.MostElementsToDraw ? StartDrawing(scope) : null;
        return before.Tree;
    }

    public TreeDelta Compare(RequestScope scope)
    {
        var before = _before ?? throw new ProbeException(ErrorCode.InvalidArgument, "no screen has been observed");
        return NodeDiff.Between(before, Read(before.Types, scope));
    }

    public PixelDelta ComparePixels(RequestScope scope)
    {
        var delta = new PixelDelta();
        if (_pictures is not { } before)
            return delta;
        var after = _pictures = StartDrawing(scope);
        var all = Task.WhenAll(before.Values.Concat(after.Values));
        if (!scope.WaitFor(all) || all.Exception is not null)
            return delta;
        var areas =
            from window in after
            from layer in window.Value.Result
            let earlier = before.TryGetValue(window.Key, out var picture) ? picture.Result : []
            from bounds in PixelDiff.Between(earlier.Find(each => each.Layer.Root == layer.Layer.Root), layer)
            select new ChangedArea { Window = window.Key, Bounds = bounds };
        return new PixelDelta { IsKnown = true, Areas = [.. areas.Take(MaxAreas)] };
    }

    private Snapshot Read(List<Type> knownTypes, RequestScope scope)
    {
        var placements = new List<int>();
        var walk = new TreeWalk<T>(_adapter.Tree, _refs, new TreeCall { SkipHidden = true }, null)
        {
            Placements = placements,
        };
        walk.KeepIndexes(knownTypes);
        walk.Reply.BusyThreads = _adapter.Threads.ReadOnEach(scope, _changes.Version, _ => walk.ReadWindows());
        return new Snapshot(walk.Reply, placements, walk.Types);
    }

    private Dictionary<uint, Task<List<CapturedLayer>>> StartDrawing(RequestScope scope)
    {
        var pictures = new Dictionary<uint, Task<List<CapturedLayer>>>();
        _adapter.Threads.RunOnEach(scope, _ =>
        {
            foreach (var window in _adapter.Tree.Windows().Where(window => !_adapter.Tree.IsHidden(window)))
                pictures[_refs.IdOf(window)] = Draw(window);
        });
        return pictures;
    }

    // A fault must end up in the task, since nothing may wait for this picture.
    private Task<List<CapturedLayer>> Draw(T window)
    {
        async Task<List<CapturedLayer>> Capture() => await _adapter.Reader.Capture(window, 1).ConfigureAwait(false);
        var picture = Capture();
        picture.ObserveFault();
        return picture;
    }
}
