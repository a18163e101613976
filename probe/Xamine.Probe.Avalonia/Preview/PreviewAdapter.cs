using Avalonia.Media;
using Avalonia.Styling;
using Avalonia.Threading;
using Xamine.Probe.AvaloniaUi;
using Xamine.Probe.AvaloniaUi.Preview;
using Xamine.Probe.Preview;
using Xamine.Probe.Threading;

namespace Xamine.Probe;

public sealed class PreviewAdapter : IPreviewAdapter
{
    private const int MaxClosedWindows = 8;
    private const double LargestSide = 16_000;

    private readonly List<Window> _windows = [];
    private readonly List<Window> _closed = [];
    private readonly EditedXaml _xaml = new();
    private readonly VirtualClock _clock = new();
    private ThemeVariant? _ownTheme;
    private Window? _window;
    private IDisposable? _idleTimer;

    public UiThread Thread { get; } = new DispatcherThread();

    public Action<Exception>? OnException { get; set; }

    public IClock Clock => _clock;

    public Type ElementType => typeof(Control);

    // Avalonia does not translate its messages.
    public string MissingResourceFormat => "Static resource '{0}' not found";

    private static Application App =>
        Application.Current ?? throw new InvalidOperationException("The app has not been set up.");

    public void Run(Action ready)
    {
        PreviewInternals.EnterDesignMode();
        try
        {
            // The app's start-up code comes right after this, and would open its windows and files.
            Builder().AfterSetup(_ => throw new OperationCanceledException(nameof(PreviewAdapter)))
                .SetupWithoutStarting();
        }
        catch (OperationCanceledException stop) when (stop.Message == nameof(PreviewAdapter))
        {
            _ownTheme = App.RequestedThemeVariant;
        }

        _clock.Install();
        Window.WindowOpenedEvent.AddClassHandler<Window>((window, _) => _windows.Add(window));
        // A style would restyle the view, and before 11.3.1 that runs each of its animations a second time.
        TemplatedControl.TemplateAppliedEvent.AddClassHandler<TextBox>((box, _) =>
            box.SetValue(TextBox.CaretBlinkIntervalProperty, TimeSpan.Zero, Avalonia.Data.BindingPriority.Style));
        Dispatcher.UIThread.UnhandledException += (_, e) =>
        {
            e.Handled = true;
            OnException?.Invoke(e.Exception);
        };
        ready();
        Dispatcher.UIThread.MainLoop(CancellationToken.None);
    }

    public void CloseWindows()
    {
        // A preview waits for three frames, which would take a third of its time at the normal rate.
        PreviewInternals.SetFrameRate(400);
        _idleTimer?.Dispose();
        _idleTimer = DispatcherTimer.RunOnce(OnIdle, TimeSpan.FromSeconds(1));
        if (_closed.Count >= MaxClosedWindows)
            EmptyClosedWindows();
        var open = Enumerable.Reverse(_windows).Append(_window).OfType<Window>().Distinct().ToList();
        // Close would run handlers that may cancel it, or ask the user.
        open.ForEach(window => window.PlatformImpl?.Dispose());
        _closed.AddRange(open);
        _windows.Clear();
        _window = null;
    }

    public void Compile(ShowCall request) => _xaml.Compile(request);

    public bool ApplyTheme(ShowCall request)
    {
        if (_xaml.IsAppStale)
        {
            EmptyClosedWindows();
            App.RequestedThemeVariant = ThemeVariant.Default;
            App.Styles.Clear();
            App.DataTemplates.Clear();
            App.Resources = new ResourceDictionary();
            App.Initialize();
            (_xaml.IsAppStale, _ownTheme) = (false, App.RequestedThemeVariant);
        }

        // A loose file or a library has no app, and its controls need templates.
        if (App.GetType() == typeof(Application) && App.Styles.Count == 0
            && AppAssemblies.Find("Avalonia.Themes.Fluent.FluentTheme") is { } theme)
        {
            App.Styles.Add((IStyle)Activator.CreateInstance(theme, [null])!);
        }

        bool IsWanted(ThemeVariant variant) =>
            string.Equals(request.Theme, variant.Key.ToString(), StringComparison.OrdinalIgnoreCase);
        var wanted = request.Theme is null ? null : Variants(App).FirstOrDefault(IsWanted);
        // The system's own preference would make the picture depend on the machine.
        App.RequestedThemeVariant = wanted
            ?? (_ownTheme is null || _ownTheme == ThemeVariant.Default ? ThemeVariant.Light : _ownTheme);
        return wanted is not null;
    }

    public object Create(ShowCall request, Func<Type, object> construct) => _xaml.CreateView(construct) switch
    {
        Control view => view,
        var other => PreviewInternals.PreviewOf(other)
            ?? throw new ProbeException(
                ErrorCode.InvalidArgument,
                $"its root, {other.GetType().Name}, is not a control and has no Design.PreviewWith"),
    };

    public object? DesignDataOf(object view, ShowCall request) => Design.GetDataContext((Control)view);

    public void Open(object view, object? data, ShowCall request)
    {
        var control = (Control)view;
        var window = _window = control as Window
            ?? new Window { Title = Path.GetFileName(request.View.Documents[0].Resource) };
        // Without data, the view keeps its own data context, or else gets the app's.
        if (data is not null)
            control.DataContext = data;
        else if (!control.IsSet(StyledElement.DataContextProperty) && App.DataContext is { } shared)
            control.DataContext = shared;
        if (control.IsSet(Design.DesignStyleProperty))
            window.Styles.Add(Design.GetDesignStyle(control));
        Fit(window, control, request);
        (window.WindowState, window.ShowActivated, window.ShowInTaskbar, window.Topmost) =
            (WindowState.Normal, false, false, false);
        window.WindowStartupLocation = WindowStartupLocation.Manual;
        window.Position = request.OffScreen ? new PixelPoint(-20_000, -20_000) : default;
        if (window != control)
            window.Content = control;
        var asked = new Size(window.Width, window.Height);
        window.Show();
        if (OperatingSystem.IsMacOS())
            GrowTo(window, asked);
    }

    public void Describe(ShowCall request, ShowReply reply)
    {
        var elements = _window?.GetSelfAndVisualDescendants().OfType<Control>().ToList() ?? [];
        var families = elements.OfType<TextBlock>().Select(text => text.FontFamily).Distinct();
        reply.Fonts = [.. families.Select(RenderedFamily).Distinct()];
        reply.MissingKeys = request.ResourceKeys.FindAll(
            key => !elements.Exists(element => element.TryFindResource(key, element.ActualThemeVariant, out _)));
    }

    public SourcePosition? PositionOf(Exception exception) => _xaml.PositionOf(exception);

    private void OnIdle()
    {
        PreviewInternals.SetFrameRate(60);
        EmptyClosedWindows();
    }

    /// <summary>A closed window still passes each change of the app's resources to its content.</summary>
    private void EmptyClosedWindows()
    {
        var closed = _closed.ToList();
        _closed.Clear();
        closed.ForEach(window => window.Content = null);
    }

    private static string RenderedFamily(FontFamily family) =>
        FontManager.Current.TryGetGlyphTypeface(new Typeface(family), out var face) ? face.FamilyName : family.Name;

    private static void Fit(Window window, Control view, ShowCall request)
    {
        var fitsContent = window.SizeToContent;
        if (request.Width is not null)
            window.SizeToContent &= ~SizeToContent.Width;
        window.Width = WindowSize.Width(request, view.Width, fitsContent.HasFlag(SizeToContent.Width));
        if (request.Height is not null)
            window.SizeToContent &= ~SizeToContent.Height;
        window.Height = WindowSize.Height(request, view.Height, fitsContent.HasFlag(SizeToContent.Height));
        (window.MinWidth, window.MaxWidth) = Limits(request.Width, window.MinWidth, window.MaxWidth);
        (window.MinHeight, window.MaxHeight) = Limits(request.Height, window.MinHeight, window.MaxHeight);
    }

    /// <summary>Windows has limits of its own, such as the screen, for a window that sets none.</summary>
    private static (double, double) Limits(double? asked, double ownLeast, double ownMost) =>
        asked is null ? (Math.Max(ownLeast, 1), Math.Min(ownMost, LargestSide)) : (1, LargestSide);

    /// <summary>macOS keeps a window within the screen's size until it has been shown.</summary>
    private static void GrowTo(Window window, Size asked)
    {
        if (window.ClientSize.Width < asked.Width && !window.SizeToContent.HasFlag(SizeToContent.Width))
            window.Width = asked.Width;
        if (window.ClientSize.Height < asked.Height && !window.SizeToContent.HasFlag(SizeToContent.Height))
            window.Height = asked.Height;
    }

    /// <summary>Prefers the app's BuildAvaloniaApp, which configures its fonts and options.</summary>
    private static AppBuilder Builder()
    {
        var entryTypes = AppAssemblies.Types.TakeWhile(type => type.Assembly == AppAssemblies.Entry);
        if (PreviewInternals.CallBuildAvaloniaApp(entryTypes) is { } built)
            return built;
        var app = AppAssemblies.Types.FirstOrDefault(type => type.IsSubclassOf(typeof(Application)) && !type.IsAbstract)
            ?? typeof(Application);
        var builder = PreviewInternals.BuilderFor(app);
        void Use(string owner, string name) => Type.GetType(owner)?.GetMethod(name)?.Invoke(null, [builder]);
        Use("Avalonia.AppBuilderDesktopExtensions, Avalonia.Desktop", "UsePlatformDetect");
        Use("Avalonia.AppBuilderExtension, Avalonia.Fonts.Inter", "WithInterFont");
        return builder;
    }

    private static IEnumerable<ThemeVariant> Variants(Application app)
    {
        yield return ThemeVariant.Light;
        yield return ThemeVariant.Dark;
        var pending = new List<object>([app.Resources, .. app.Styles]);
        for (var next = 0; next < pending.Count; next++)
        {
            pending.AddRange(pending[next] switch
            {
                IResourceDictionary dictionary => dictionary.MergedDictionaries,
                Styles styles => [styles.Resources, .. styles],
                _ => [],
            });
            foreach (var variant in (pending[next] as IResourceDictionary)?.ThemeDictionaries.Keys ?? [])
                yield return variant;
        }
    }
}
