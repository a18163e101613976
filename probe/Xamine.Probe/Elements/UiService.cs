using System.Collections.Concurrent;
using Xamine.Probe.Adapters;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Experiments;
using Xamine.Probe.Hosting;
using Xamine.Probe.Input;
using Xamine.Probe.Observation;
using Xamine.Probe.Pickers;
using Xamine.Probe.Threading;
using Xamine.Probe.Values;

namespace Xamine.Probe.Elements;

/// <summary>Runs each call on the right UI thread, through the adapter.</summary>
public sealed class UiService<T> : IUiService where T : class
{
    private readonly IAdapter<T> _adapter;
    private readonly ElementServices<T> _services;
    private readonly Locator<T> _locator;
    private readonly InputRunner<T> _input;
    private readonly ProbeSession _session;
    private readonly ChangeLog<T> _changes;
    private readonly ForcedStates<T> _forced;
    private readonly PickerService _pickers;
    private readonly ScreenObserver<T> _screen;
    private readonly ChangeWatch<T> _watch;
#if NET
    private readonly Tracing.TraceService<T> _traces;
#endif
    private readonly ConcurrentDictionary<uint, ReadBack<T>> _readBacks = new();

    public UiService(IAdapter<T> adapter, ProbeSession session)
    {
        _adapter = adapter;
        _services = new ElementServices<T>(adapter, session);
        _locator = new Locator<T>(adapter, _services.Refs);
        _input = new InputRunner<T>(adapter, _services, _locator, session);
        _session = session;
        _changes = new ChangeLog<T>(adapter, session);
        _forced = new ForcedStates<T>(adapter, session.Log);
        _pickers = new PickerService(adapter.InterceptPickers);
        _screen = new ScreenObserver<T>(adapter, _services.Refs, session);
        _watch = new ChangeWatch<T>(adapter, session);
#if NET
        _traces = new Tracing.TraceService<T>(adapter, _services.Refs, session.Folder);
#endif
        session.InputLock.Releasing += _readBacks.Clear;
        adapter.Start(_services);
    }

    public string Framework => _adapter.Framework;

    public string FrameworkVersion => _adapter.FrameworkVersion;

    public Reply Handle(IMethod method, RequestScope scope) => method switch
    {
        WindowsCall => new Reply(Windows(scope)),
        TreeCall call => new Reply(Tree(call, scope)),
        DetailsCall call => new Reply(Details(call, scope)),
        ItemsCall call => new Reply(With(call.Element, scope, (_, list) =>
            _adapter.Reader.Items(list, call, _adapter.Tree.IsInSecret(list)))),
        OriginsCall call => new Reply(With(call.Element, scope, (_, element) =>
            new Origins<T>(_adapter, _services.Refs, _changes).Read(element, call.Property))),
        InspectCall call => new Reply(With(call.Element, scope, (_, element) =>
            new Inspection<T>(_adapter, _session.Secrets, element).Read(call))),
        ScanCall call => new Reply(Scan(call, scope)),
        CaptureCall call => Capture(call, scope),
        ProblemsCall call => new Reply(_services.Problems.Read(call, scope)),
        LocateCall call =>
            new Reply(With(call.Element, scope, (window, element) => _locator.Locate(window, element, call))),
        InputCall call => new Reply(_input.Start(call, scope)),
        SettleCall => new Reply(Settle(scope)),
        ObserveCall call => new Reply(_screen.Observe(call, scope.Require(Access.Input))),
        CompareCall call => new Reply(Compare(call, scope)),
        ComparePixelsCall => new Reply(_screen.ComparePixels(scope)),
        WatchCall call => new Reply(_watch.Wait(call, scope)),
        ReadBackCall call => new Reply(ReadBack(call, scope.Require(Access.Input))),
        CodeStateCall => new Reply(Deltas.AppliedDeltas.State()),
#if NET
        ApplyDeltasCall call => new Reply(
            new Deltas.DeltaService<T>(_adapter, _session, _services.Problems)
                .Apply(call, scope.Require(_session.ReloadAccess))),
#endif
        SetCall call => new Reply(With(call.Element, scope.Require(Access.Mutate), (window, element) =>
            _changes.Set(window, element, call))),
        ResetCall call => new Reply(_changes.Reset(call, scope.Require(Access.Mutate))),
        HistoryCall => new Reply(_changes.History()),
        ForceCall call => new Reply(
            With(call.Element, scope.Require(Access.Mutate), (_, element) => _forced.Force(element, call, scope))),
        ReleaseCall => new Reply(_forced.Release(scope)),
        PointerCall call =>
            new Reply(With(call.Window, scope, (window, _) => _input.Held.Describe(window))),
        ReleaseOnDisconnectCall => new Reply(_input.Held.ReleaseOnDisconnect(scope.Client)),
        WindowFrameCall call => new Reply(With(call.Window, scope, (window, _) => _adapter.Frames.Describe(window))),
        // The clipboard may hold anything that the user has copied, so read access to the app does not cover it.
        ClipboardCall call =>
            new Reply(new ClipboardService<T>(_adapter, _session).Handle(call, scope.Require(Access.Input))),
        ActionsCall call => new Reply(With(call.Element, scope, (_, element) => AgentLink.Actions(element))),
        PreparePickCall call => new Reply(_pickers.Prepare(call, scope.Require(Access.Input))),
        TakePickCall call => new Reply(_pickers.Take(call, call.Peek ? scope : scope.Require(Access.Input))),
        PickerCall call => new Reply(PickerService.Operate(
            call, call.Operation == PickerOperation.Find ? scope : scope.Require(Access.Input))),
#if NET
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
#else
        StartTraceCall => new Reply(new StartTraceReply { Refusal = TraceRefusal.OldRuntime }),
        ViewModelTypesCall => new Reply(new ViewModelTypes()),
#endif
        FreezeCall => new Reply(
            new Freeze { IsFrozen = _adapter.Threads.AreFrozen(scope), HasShownSecrets = Secrets.HaveBeenShown }),
        _ => throw new ProbeException(ErrorCode.InvalidArgument, $"{method.GetType().Name} is not expected now"),
    };

    public void OnDisconnect(uint client)
    {
#if NET
        _traces.End(client);
#endif
        _watch.OnDisconnect(client);
        _forced.OnDisconnect(client);
        _input.Held.OnDisconnect(client);
    }

    public void Dispose()
    {
#if NET
        _traces.Dispose();
#endif
        _input.Held.ReleaseAll();
        _watch.Dispose();
        _pickers.Dispose();
        _changes.Dispose();
        _services.Problems.Dispose();
        _adapter.Dispose();
    }

    private TResult With<TResult>(uint id, RequestScope scope, Func<T, T, TResult> useWindowAndElement)
    {
        var element = _services.Refs.Find(id);
        return _adapter.ThreadOf(element)
            .Run(scope, () => useWindowAndElement(_services.Refs.Verify(element, id), element));
    }

#if NET
    private Reload.XamlReloader<T> Reloader(RequestScope scope)
    {
        scope.Require(_session.ReloadAccess);
        // A text that each edit changes would soon count as one that changes by itself.
        _session.InputLock.NoteInput();
        return new(_adapter, _services, _session);
    }
#endif

    private SettleReply Settle(RequestScope scope)
    {
        var settled = _input.Settle(scope);
        if (!_pickers.WaitForAnswer(scope))
            return settled;

        // The input opened a file dialog that has now been answered, so the app has more work to do.
        return _input.Settle(scope);
    }

    private ReadBackReply ReadBack(ReadBackCall call, RequestScope scope)
    {
        if (call.UsesKnownSources)
        {
            return _readBacks.TryGetValue(call.Element, out var known)
                ? known.Thread.Run(scope, known.ReadSources)
                : new();
        }
        return With(call.Element, scope, (_, element) =>
            (_readBacks[call.Element] = new ReadBack<T>(_adapter, _session.Secrets, element)).Read(call));
    }

    private TreeDelta Compare(CompareCall call, RequestScope scope)
    {
        _input.Settling.WaitUntilQuiet(scope, call.QuietWithinMs);
        var delta = _screen.Compare(scope);
        delta.BlockedMs = _input.BlockedMs;
        return delta;
    }

    private WindowList Windows(RequestScope scope)
    {
        var list = new WindowList();
        list.BusyThreads = _adapter.Threads.RunOnEach(
            scope, _ => list.Windows.AddRange(_adapter.Tree.Windows().Select(_adapter.Reader.DescribeWindow)));
        return list;
    }

    private TreeReply Tree(TreeCall call, RequestScope scope)
    {
        var walk = new TreeWalk<T>(_adapter.Tree, _services.Refs, call, call.Looks ? _adapter.Reader.Looks() : null);
        if (call.Root is { } root)
        {
            return With(root, scope, (_, element) =>
            {
                walk.ReadSubtree(element);
                return walk.Reply;
            });
        }
        walk.Reply.BusyThreads = _adapter.Threads.RunOnEach(scope, _ => walk.ReadWindows());
        return walk.Reply;
    }

    private ProblemsReply Scan(ScanCall call, RequestScope scope)
    {
        var scan = new ProblemScan<T>(_adapter, _services.Refs, _session.Secrets, withBindings: call.Root is not null);
        if (call.Root is { } root)
        {
            return With(root, scope, (_, element) =>
            {
                scan.Examine(call.Shallow ? [element] : _adapter.Tree.Descendants([element]));
                return scan.Reply;
            });
        }
        _adapter.Threads.RunOnEach(scope, _ => scan.Examine(_adapter.Tree.Descendants(_adapter.Tree.Windows())));
        return scan.Reply;
    }

    private DetailsReply Details(DetailsCall call, RequestScope scope)
    {
        var found = new List<KeyValuePair<uint, T>>();
        foreach (var id in call.Elements)
        {
            if (_services.Refs.TryFind(id) is { } element)
                found.Add(new(id, element));
        }
        var reply = new DetailsReply();
        foreach (var group in found.GroupBy(pair => _adapter.ThreadOf(pair.Value)))
        {
            reply.Elements.AddRange(group.Key.Run(scope, () => group
                .Where(pair => _services.Refs.IsCurrent(pair.Value, pair.Key))
                .Select(pair => Details(pair.Key, pair.Value, call))
                .ToList()));
        }
        return reply;
    }

    private ElementDetails Details(uint id, T element, DetailsCall call)
    {
        var reader = _adapter.Reader;
        var details = new ElementDetails { Id = id };
        if (call.Geometry)
            details.Geometry = reader.Measure(element);
        if (call.Origin)
        {
            details.Source = _adapter.NearestSource(element);
            details.DataContextType = reader.DataContextType(element) is { } type ? TypeNames.Display(type) : null;
        }
        if (call.Bindings)
            details.Bindings = reader.Bindings(element);
        if (call.AllProperties || call.Properties.Count > 0)
            details.Properties = _adapter.Properties(element, call.AllProperties ? null : call.Properties);
        if (_adapter.Inspector.DataContext(element) is { } item && !_adapter.Tree.IsInSecret(element))
            details.Properties.AddRange(ItemMembers.Read(item, call.Properties, _session.Secrets));
        foreach (var fact in details.Properties.Where(fact => _changes.ActiveChange(element, fact.Name) is not null))
            fact.Source = ValueSource.Experiment;
        return details;
    }

    private Reply Capture(CaptureCall call, RequestScope scope)
    {
        var capture = With(call.Window, scope, (window, _) => _adapter.Reader.Capture(window, call.Scale));
        if (!scope.Wait(ms => Task.WaitAny([capture], ms) == 0))
            throw scope.Failure(ErrorCode.OperationTimedOut, "the window was not rendered in time");
        var layers = capture.GetAwaiter().GetResult();
        return new Reply(
            new CaptureReply { Layers = [.. layers.Select(captured => captured.Layer)] },
            [.. layers.Select(captured => captured.Pixels)]);
    }
}
