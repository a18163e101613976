using System.Collections;
using Xamine.Probe.Adapters;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Experiments;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;
using Xamine.Probe.Values;

namespace Xamine.Probe.Elements;

/// <summary>Answers the calls that read windows and elements.</summary>
internal sealed class ElementQueries<T>(
    IAdapter<T> adapter, ElementServices<T> services, ChangeLog<T> changes, Secrets secrets)
    where T : class
{
    /// <summary>Runs the work on the element's thread, once its ref is known to be current.</summary>
    public TResult With<TResult>(uint id, RequestScope scope, Func<T, T, TResult> useWindowAndElement)
    {
        var element = services.Refs.Find(id);
        return adapter.ThreadOf(element)
            .Run(scope, () => useWindowAndElement(services.Refs.Verify(element, id), element));
    }

    public WindowList Windows(RequestScope scope)
    {
        var list = new WindowList();
        list.BusyThreads = adapter.Threads.RunOnEach(
            scope, _ => list.Windows.AddRange(adapter.Tree.Windows().Select(adapter.Reader.DescribeWindow)));
        return list;
    }

    public TreeReply Tree(TreeCall call, RequestScope scope)
    {
        var walk = new TreeWalk<T>(adapter.Tree, services.Refs, call, call.Looks ? adapter.Reader.Looks() : null);
        if (call.Root is { } root)
            ReadFrom(root, scope, walk.ReadSubtree);
        else
            walk.Reply.BusyThreads = ReadOnEachThread(scope, walk.ReadWindows);
        return walk.Reply;
    }

    public ProblemsReply Scan(ScanCall call, RequestScope scope)
    {
        var scan = new ProblemScan<T>(adapter, services.Refs, secrets, withBindings: call.Root is not null);
        if (call.Root is { } root)
            ReadFrom(root, scope, top => scan.Examine(call.Shallow ? [top] : adapter.Tree.Descendants([top])));
        else
            ReadOnEachThread(scope, () => scan.Examine(adapter.Tree.Descendants(adapter.Tree.Windows())));
        return scan.Reply;
    }

    public DetailsReply Details(DetailsCall call, RequestScope scope)
    {
        var found = new List<KeyValuePair<uint, T>>();
        foreach (var id in call.Elements)
        {
            if (services.Refs.TryFind(id) is { } element)
                found.Add(new(id, element));
        }
        var isCostly = call.AllProperties || call.Properties.Count > 0 || call.Bindings;
        var reply = new DetailsReply();
        foreach (var group in found.GroupBy(pair => adapter.ThreadOf(pair.Value)))
        {
            var read = new List<ElementDetails>();
            IEnumerable Start()
            {
                read.Clear();
                foreach (var pair in group.Where(pair => services.Refs.IsCurrent(pair.Value, pair.Key)))
                {
                    read.Add(Details(pair.Key, pair.Value, call));
                    yield return null;
                }
            }
            new SlicedRead(Start, services.Changes.Version, isCostly).Finish(group.Key, scope);
            reply.Elements.AddRange(read);
        }
        return reply;
    }

    public Reply Capture(CaptureCall call, RequestScope scope)
    {
        var capture = With(call.Window, scope, (window, _) => adapter.Reader.Capture(window, call.Scale));
        if (!scope.WaitFor(capture))
            throw scope.Failure(ErrorCode.OperationTimedOut, "the window was not rendered in time");
        var layers = capture.GetAwaiter().GetResult();
        return new Reply(
            new CaptureReply { Layers = [.. layers.Select(captured => captured.Layer)] },
            [.. layers.Select(captured => captured.Pixels)]);
    }

    private ElementDetails Details(uint id, T element, DetailsCall call)
    {
        var reader = adapter.Reader;
        var details = new ElementDetails { Id = id };
        if (call.Geometry)
            details.Geometry = reader.Measure(element);
        if (call.Origin)
        {
            details.Source = adapter.NearestSource(element);
            details.DataContextType = reader.DataContextType(element) is { } type ? TypeNames.Display(type) : null;
        }
        if (call.Bindings)
            details.Bindings = reader.Bindings(element);
        if (call.AllProperties || !call.Properties.TrueForAll(ItemMembers.IsPath))
            details.Properties = adapter.Properties(element, call.AllProperties ? null : call.Properties);
        if (adapter.Inspector.DataContext(element) is { } item && !adapter.Tree.IsInSecret(element))
            details.Properties.AddRange(ItemMembers.Read(item, call.Properties, secrets));
        foreach (var fact in details.Properties.Where(fact => changes.ActiveChange(element, fact.Name) is not null))
            fact.Source = ValueSource.Experiment;
        return details;
    }

    private uint ReadOnEachThread(RequestScope scope, Func<IEnumerable> start) =>
        adapter.Threads.ReadOnEach(scope, services.Changes.Version, _ => start());

    /// <summary>Like <see cref="With"/>, for a <see cref="SlicedRead"/>.</summary>
    private void ReadFrom(uint id, RequestScope scope, Func<T, IEnumerable> start)
    {
        var element = services.Refs.Find(id);
        IEnumerable Start()
        {
            services.Refs.Verify(element, id);
            return start(element);
        }
        new SlicedRead(Start, services.Changes.Version).Finish(adapter.ThreadOf(element), scope);
    }
}
