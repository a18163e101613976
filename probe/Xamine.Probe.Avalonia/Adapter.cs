using Avalonia.Threading;
using Xamine.Probe.Hosting;
using Xamine.Probe.Proxies;
using Xamine.Probe.Threading;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>The constructor runs off the UI thread, so it must not touch an Avalonia object.</summary>
internal sealed class Adapter : IAdapter<StyledElement>
{
    private readonly DispatcherThread _thread = new();
    private readonly List<IDisposable> _hooks = [];
    private readonly Surfaces _surfaces = new();
    private readonly ProbeSession _session;
    private readonly SecretDetector _detector;
    private ElementServices<StyledElement>? _services;

    public Adapter(ProbeSession session)
    {
        _session = session;
        Threads = [_thread];
        _detector = new SecretDetector(session.Secrets);
        Tree = new ElementTree(_surfaces, _detector, new NodeFacts(_detector, () => Services.Changes));
        var bindings = new BindingReader(Tree, session.Secrets);
        Inspector = new Inspector(bindings);
        Reader = new ElementReader(Tree, _surfaces, session.Secrets, bindings, element => Services.Refs.IdOf(element));
        var drags = new DragAndDrop();
        var input = new SystemMenuInput<StyledElement>(
            new InputDriver(_surfaces, Tree, drags), new InputWatcher(Tree, drags));
        Input = input;
        Watcher = input;
    }

    public string Framework => "Avalonia";

    public string FrameworkVersion { get; } = typeof(Dispatcher).Assembly.GetName().Version?.ToString(3) ?? "";

    public IReadOnlyList<UiThread> Threads { get; }

    public IElementTree<StyledElement> Tree { get; }

    public IElementReader<StyledElement> Reader { get; }

    public IInspector<StyledElement> Inspector { get; }

    public IInputDriver<StyledElement> Input { get; }

    public IInputWatcher<StyledElement> Watcher { get; }

    public IWindowFrames<StyledElement> Frames { get; } = new WindowFrames();

    public IClipboardAccess Clipboard => new ClipboardAccess(_surfaces);

    public IEditor<StyledElement> Editor { get; } = new Editor();

    public IRefresher<StyledElement> Refresher { get; } = new Refresher();

    public IRuntimeFacts Runtime { get; } = new RuntimeFacts();

    private ElementServices<StyledElement> Services =>
        _services ?? throw new InvalidOperationException("The adapter has not started.");

    public Probe.Reload.IXamlRuntime<StyledElement> CreateXamlRuntime() => new Reload.XamlRuntime();

    public UiThread ThreadOf(StyledElement element) => _thread;

    public void InterceptPickers(Pickers.PreparedPick pick, RequestScope scope)
    {
        var interception = _thread.Run(scope, () => new PickerInterception(pick, _surfaces.Windows()));
        pick.WhenEnded(() => PostGuarded("give the file dialogs back", interception.Dispose));
    }

    public IDisposable FollowRedraws(Action redrawn) => RedrawEvents.Follow(redrawn);

    public void Start(ElementServices<StyledElement> services)
    {
        _services = services;
        var log = new LogListener(_session, services.Problems, Tree);
        _hooks.Add(log);
        log.Install();

        // The app may still replace the log sink during its set-up.
        PostGuarded("follow the framework's log", log.Install);
        PostGuarded("follow windows and popups", () => _hooks.AddRange(_surfaces.Follow()));
        PostGuarded("find the open windows", _surfaces.Discover);
        PostGuarded("follow changes", FollowChanges);
        PostGuarded("follow exceptions", () => Dispatcher.UIThread.UnhandledExceptionFilter += OnException);
    }

    public void Dispose() => PostGuarded("remove its hooks", () =>
    {
        Dispatcher.UIThread.UnhandledExceptionFilter -= OnException;
        _hooks.ForEach(hook => hook.Dispose());
    });

    private void FollowChanges()
    {
        _hooks.Add(ChangeEvents.Follow(Services.Changes, _detector));
        foreach (var box in Tree.Descendants(Tree.Windows()).OfType<TextBox>())
            _detector.NoteField(box);
    }

    // A filter only observes. A handler for the exception would change what Avalonia catches.
    private void OnException(object? sender, DispatcherUnhandledExceptionFilterEventArgs e) =>
        Services.Problems.RecordException(e.Exception);

    private void PostGuarded(string purpose, Action work) => _thread.PostGuarded(_session.Log, purpose, work);
}
