using System.Collections.Concurrent;
using Xamine.Probe.Adapters;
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
    private readonly ElementQueries<T> _queries;
    private readonly CodeService<T> _code;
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
        _screen = new ScreenObserver<T>(adapter, _services, session);
        _watch = new ChangeWatch<T>(adapter, session);
        _queries = new ElementQueries<T>(adapter, _services, _changes, session.Secrets);
        _code = new CodeService<T>(adapter, _services, session);
        session.InputLock.Releasing += _readBacks.Clear;
        adapter.Start(_services);
    }

    public string Framework => _adapter.Framework;

    public string FrameworkVersion => _adapter.FrameworkVersion;

    public Reply Handle(IMethod method, RequestScope scope) => method switch
    {
        WindowsCall => new Reply(_queries.Windows(scope)),
        TreeCall call => PackedNodes.ReplyOf(_queries.Tree(call, scope), call.Packed),
        DetailsCall call => new Reply(_queries.Details(call, scope)),
        ItemsCall call => new Reply(With(call.Element, scope, (_, list) =>
            _adapter.Reader.Items(list, call, _adapter.Tree.IsInSecret(list)))),
        OriginsCall call => new Reply(With(call.Element, scope, (_, element) =>
            new Origins<T>(_adapter, _services.Refs, _changes).Read(element, call.Property))),
        InspectCall call => new Reply(With(call.Element, scope, (_, element) =>
            new Inspection<T>(_adapter, _session.Secrets, element).Read(call))),
        ScanCall call => new Reply(_queries.Scan(call, scope)),
        CaptureCall call => _queries.Capture(call, scope),
        ProblemsCall call => new Reply(_services.Problems.Read(call, scope)),
        LocateCall call =>
            new Reply(With(call.Element, scope, (window, element) => _locator.Locate(window, element, call))),
        InputCall call => new Reply(_input.Start(call, scope)),
        SettleCall => new Reply(Settle(scope)),
        ObserveCall call => PackedNodes.ReplyOf(_screen.Observe(call, scope.Require(Access.Input)), call.Packed),
        CompareCall call => new Reply(Compare(call, scope)),
        ComparePixelsCall => new Reply(_screen.ComparePixels(scope)),
        WatchCall call => new Reply(_watch.Wait(call, scope)),
        ReadBackCall call => new Reply(ReadBack(call, scope.Require(Access.Input))),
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
        FreezeCall => new Reply(
            new Freeze { IsFrozen = _adapter.Threads.AreFrozen(scope), HasShownSecrets = Secrets.HaveBeenShown }),
        _ => _code.Handle(method, scope)
            ?? throw new ProbeException(ErrorCode.InvalidArgument, $"{method.GetType().Name} is not expected now"),
    };

    public void OnDisconnect(uint client)
    {
        _code.OnDisconnect(client);
        _watch.OnDisconnect(client);
        _forced.OnDisconnect(client);
        _input.Held.OnDisconnect(client);
    }

    public void Dispose()
    {
        _code.Dispose();
        _input.Held.ReleaseAll();
        _watch.Dispose();
        _pickers.Dispose();
        _changes.Dispose();
        _services.Problems.Dispose();
        _adapter.Dispose();
    }

    private TResult With<TResult>(uint id, RequestScope scope, Func<T, T, TResult> useWindowAndElement) =>
        _queries.With(id, scope, useWindowAndElement);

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
}
