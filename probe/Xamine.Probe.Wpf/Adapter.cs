using System.Windows.Threading;
using Xamine.Probe.Hosting;
using Xamine.Probe.Proxies;
using Xamine.Probe.Threading;
using Xamine.Probe.Wpf.Native;
using Xamine.Probe.Wpf.WinForms;

namespace Xamine.Probe.Wpf;

internal sealed class Adapter : IAdapter<DependencyObject>
{
    private readonly List<DispatcherThread> _threads = [];
    private readonly Cleanup _hooks = new();
    private readonly SecretDetector _detector;
    private readonly ProbeSession _session;
    private ElementServices<DependencyObject>? _services;

    public Adapter(ProbeSession session)
    {
        _session = session;
        _detector = new SecretDetector(session.Secrets);
        Tree = new ElementTree(session.Secrets, _detector, new NodeFacts(_detector, () => Services.Changes));
        var bindings = new BindingReader(Tree, session.Secrets);
        Inspector = new Inspector(Tree, bindings);
        Reader = new ElementReader(Tree, session.Secrets, bindings, element => Services.Refs.IdOf(element));
        var hosted = new HostedInput(Tree, new InputDriver(Tree), new InputWatcher(Tree));
        var input = new SystemMenuInput<DependencyObject>(hosted, hosted);
        Input = input;
        Watcher = input;
    }

    public string Framework => "WPF";

    public string FrameworkVersion { get; } = typeof(Window).Assembly.GetName().Version?.ToString(2) ?? "";

    /// <summary>The list is rebuilt on each read, because any thread may open a window at any time.</summary>
    public IReadOnlyList<UiThread> Threads
    {
        get
        {
            var dispatchers = PresentationSource.CurrentSources.Cast<PresentationSource>()
                .Select(source => source.Dispatcher)
                .Concat(FormsUi.Dispatchers());
            var all = new[] { Application.Current?.Dispatcher }.Concat(dispatchers).OfType<Dispatcher>();
            return [.. all.Distinct().Where(IsAlive).Select(ThreadFor)];
        }
    }

    public IElementTree<DependencyObject> Tree { get; }

    public IElementReader<DependencyObject> Reader { get; }

    public IInspector<DependencyObject> Inspector { get; }

    public IInputDriver<DependencyObject> Input { get; }

    public IInputWatcher<DependencyObject> Watcher { get; }

    public IWindowFrames<DependencyObject> Frames { get; } = new WindowFrames();

    public IClipboardAccess Clipboard { get; } = new ClipboardAccess();

    public IEditor<DependencyObject> Editor { get; } = new Editor();

    public IRefresher<DependencyObject> Refresher { get; } = new Refresher();

    public IRuntimeFacts Runtime { get; } = new RuntimeFacts();

    private ElementServices<DependencyObject> Services =>
        _services ?? throw new InvalidOperationException("The adapter has not started.");

#if NET
    public Probe.Reload.IXamlRuntime<DependencyObject> CreateXamlRuntime() => new Reload.XamlRuntime();
#endif

    public UiThread ThreadOf(DependencyObject element) => element.Dispatcher is { } dispatcher && IsAlive(dispatcher)
        ? ThreadFor(dispatcher)
        : throw new ProbeException(ErrorCode.StaleRef, "the ref is stale: its UI thread has ended");

    /// <summary>WPF always shows the system's dialog, which the core answers.</summary>
    public void InterceptPickers(Pickers.PreparedPick pick, RequestScope scope)
    {
    }

    public IDisposable FollowRedraws(Action redrawn) => RedrawEvents.Follow(redrawn);

    public void Start(ElementServices<DependencyObject> services)
    {
        _services = services;
        LogListener.Connect(_session, services.Problems.QueueCheckOfAll);
#if NET
        // With source positions on, WPF keeps each failure and its data for a listener until there is one.
        System.Windows.Diagnostics.BindingDiagnostics.BindingFailed += static (_, _) => { };
#endif
        if (Threads is { Count: > 0 } threads)
            threads[0].PostGuarded(_session.Log, "follow changes", FollowChanges);
    }

    public void Dispose()
    {
        LogListener.Remove();
        lock (_threads)
        {
            _threads.ForEach(thread => thread.Dispatcher.UnhandledExceptionFilter -= OnException);
            _hooks.Dispose();
        }
    }

    private static bool IsAlive(Dispatcher dispatcher) => !dispatcher.HasShutdownStarted && dispatcher.Thread.IsAlive;

    private DispatcherThread ThreadFor(Dispatcher dispatcher)
    {
        lock (_threads)
        {
            if (_threads.Find(thread => thread.Dispatcher == dispatcher) is { } known)
                return known;
            _threads.RemoveAll(thread => !IsAlive(thread.Dispatcher));
            _threads.Add(new DispatcherThread(dispatcher));
            dispatcher.UnhandledExceptionFilter += OnException;
            return _threads[_threads.Count - 1];
        }
    }

    private void FollowChanges()
    {
        lock (_threads)
            _hooks.Add(ChangeEvents.Follow(Services.Changes, _detector));
        foreach (var box in Tree.Descendants(Tree.Windows()).Where(each => each is TextBox or PasswordBox))
            _detector.NoteField((Control)box);
    }

    // A filter only observes. A handler for the exception would change what WPF catches.
    private void OnException(object sender, DispatcherUnhandledExceptionFilterEventArgs e) =>
        Services.Problems.RecordException(e.Exception);
}
