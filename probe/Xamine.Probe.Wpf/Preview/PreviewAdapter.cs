using System.Runtime.ExceptionServices;
using System.Windows.Interop;
using System.Windows.Markup;
using System.Windows.Threading;
using Xamine.Probe.Preview;
using Xamine.Probe.Threading;
using Xamine.Probe.Wpf;
using Xamine.Probe.Wpf.Preview;

namespace Xamine.Probe;

public sealed class PreviewAdapter : IPreviewAdapter
{
    private readonly EditedXaml _xaml = new();
    private readonly VirtualClock _clock = new();
    private Themes? _themes;
    private UiThread? _thread;
    private Window? _window;

    public UiThread Thread => _thread ?? throw new InvalidOperationException("The preview host is not running.");

    public Action<Exception>? OnException { get; set; }

    public IClock Clock => _clock;

    public Type ElementType => typeof(FrameworkElement);

    public string MissingResourceFormat => PreviewInternals.MessageFormat("ParserNoResource") ?? "";

    public void Run(Action ready)
    {
        ExceptionDispatchInfo? failure = null;
        var thread = new Thread(() =>
        {
            try
            {
                SetUp();
            }
            catch (Exception exception)
            {
                failure = ExceptionDispatchInfo.Capture(exception);
                return;
            }

            ready();
            Dispatcher.Run();
        });
        thread.SetApartmentState(ApartmentState.STA);
        thread.Start();
        thread.Join();
        failure?.Throw();
    }

    public void CloseWindows()
    {
        // Close would run handlers that may cancel it, or ask the user.
        foreach (var window in Application.Current.Windows.Cast<Window>().Reverse().ToList())
        {
            if (PresentationSource.FromVisual(window) is HwndSource source)
                source.Dispose();
            else
                window.Close();
        }

        _window = null;
    }

    public void Compile(ShowCall request) => _xaml.Use(request);

    public bool ApplyTheme(ShowCall request) => _themes?.Apply(request) ?? false;

    public object Create(ShowCall request, Func<Type, object> construct)
    {
        var document = request.View.Documents[0];
        var type = document.Class is { } name ? AppAssemblies.Require(name) : null;
        var view = type switch
        {
            null => Documents.Load(document, null),
            _ when type.IsAssignableTo(typeof(Application)) => Application.Current,
            _ => construct(type),
        };
        return view as FrameworkElement
            ?? throw new ProbeException(ErrorCode.InvalidArgument, $"its root, {view.GetType().Name}, is not a view");
    }

    public object? DesignDataOf(object view, ShowCall request)
    {
        if (request.Data.Markup is not { } markup)
            return null;
        // The markup stands alone, so the view's own resources that it names are lent to the app.
        var (own, lent) = (((FrameworkElement)view).Resources, new ResourceDictionary());
        var used = own.Keys.OfType<string>().Where(key => markup.Contains($" {key}}}", StringComparison.Ordinal));
        foreach (var key in used)
            lent[key] = own[key];
        if (lent.Count > 0)
            Application.Current.Resources.MergedDictionaries.Add(lent);
        try
        {
            return (Documents.Load(request.View.Documents[0], null, markup) as FrameworkElement)?.DataContext;
        }
        finally
        {
            Application.Current.Resources.MergedDictionaries.Remove(lent);
        }
    }

    public void Open(object view, object? data, ShowCall request)
    {
        var element = (FrameworkElement)view;
        var window = _window = element as Window
            ?? new Window { Title = System.IO.Path.GetFileName(request.View.Documents[0].Resource) };
        if (data is not null)
            element.DataContext = data;
        // A binding formats by the element's language, and not by the thread's culture.
        if (request.Culture is { } culture)
            window.Language = XmlLanguage.GetLanguage(culture);
        (window.WindowStyle, window.ResizeMode, window.WindowState) =
            (WindowStyle.None, ResizeMode.NoResize, WindowState.Normal);
        (window.ShowActivated, window.ShowInTaskbar, window.Topmost) = (false, !request.OffScreen, false);
        window.WindowStartupLocation = WindowStartupLocation.Manual;
        window.Left = window.Top = request.OffScreen ? -20_000 : 0;
        Fit(window, element, request);
        if (window != element)
            window.Content = element is Page ? new Frame { Content = element } : element;
        window.Show();
    }

    public void Describe(ShowCall request, ShowReply reply)
    {
        List<DependencyObject> pending = _window is null ? [] : [_window];
        var families = new HashSet<FontFamily>();
        for (var next = 0; next < pending.Count; next++)
        {
            var element = pending[next];
            pending.AddRange(TemplateParts.Children(element));
            if (element is TextBlock text)
                families.Add(text.FontFamily);
        }

        reply.Fonts = [.. families.Select(RenderedFamily).Distinct()];
    }

    public SourcePosition? PositionOf(Exception exception) => Documents.PositionOf(exception);

    private static string RenderedFamily(FontFamily family)
    {
        var typeface = new Typeface(family, FontStyles.Normal, FontWeights.Normal, FontStretches.Normal);
        return typeface.TryGetGlyphTypeface(out var face) ? face.FamilyNames.Values.First() : family.Source;
    }

    private static void Fit(Window window, FrameworkElement view, ShowCall request)
    {
        var fitsContent = window.SizeToContent;
        if (request.Width is not null)
            window.SizeToContent &= ~SizeToContent.Width;
        window.Width = WindowSize.Width(request, view.Width, fitsContent.HasFlag(SizeToContent.Width));
        if (request.Height is not null)
            window.SizeToContent &= ~SizeToContent.Height;
        window.Height = WindowSize.Height(request, view.Height, fitsContent.HasFlag(SizeToContent.Height));
        // Windows keeps a window within the screen's size, unless its limits say otherwise.
        if (request.Width is { } width)
            (window.MinWidth, window.MaxWidth) = (width, width);
        if (request.Height is { } height)
            (window.MinHeight, window.MaxHeight) = (height, height);
        if (window.Width > SystemParameters.PrimaryScreenWidth)
            window.MinWidth = Math.Max(window.MinWidth, Math.Min(window.Width, window.MaxWidth));
        if (window.Height > SystemParameters.PrimaryScreenHeight)
            window.MinHeight = Math.Max(window.MinHeight, Math.Min(window.Height, window.MaxHeight));
    }

    private void SetUp()
    {
        var dispatcher = Dispatcher.CurrentDispatcher;
        _thread = new DispatcherThread(dispatcher);
        RenderOptions.ProcessRenderMode = RenderMode.SoftwareOnly;
        System.ComponentModel.DesignerProperties.IsInDesignModeProperty.OverrideMetadata(
            typeof(FrameworkElement), new FrameworkPropertyMetadata(true));

        // The constructor queues the app's start-up, which would open its windows and files.
        var queued = new List<DispatcherOperation>();
        void Collect(object? sender, DispatcherHookEventArgs e) => queued.Add(e.Operation);
        dispatcher.Hooks.OperationPosted += Collect;
        var own = AppAssemblies.Types
            .Where(type => type.IsSubclassOf(typeof(Application)) && !type.IsAbstract)
            .FirstOrDefault(type => type.GetConstructor(Type.EmptyTypes) is not null);
        var app = (Application?)Activator.CreateInstance(own ?? typeof(Application)) ?? new Application();
        dispatcher.Hooks.OperationPosted -= Collect;
        queued.ForEach(operation => operation.Abort());

        _themes = new Themes(app);
        _clock.Install();
        dispatcher.UnhandledException += (_, e) =>
        {
            e.Handled = true;
            OnException?.Invoke(e.Exception);
        };
    }
}
