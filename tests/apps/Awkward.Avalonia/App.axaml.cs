using Avalonia;
using Avalonia.Controls;
using Avalonia.Controls.ApplicationLifetimes;
using Avalonia.Markup.Xaml;
using Avalonia.Threading;
using Awkward.Pages;

namespace Awkward;

public sealed class App : Application
{
    public TrayIcon? SpareIcon { get; set; }

    /// <summary>The first argument names the page.</summary>
    [STAThread]
    public static int Main(string[] args)
    {
        if (args is ["no-ui"])
        {
            Console.WriteLine("shown");
            return Console.In.Read();
        }

        return AppBuilder.Configure<App>().UsePlatformDetect().WithInterFont().LogToTrace()
            .StartWithClassicDesktopLifetime(args);
    }

    public override void Initialize() => AvaloniaXamlLoader.Load(this);

    public override void OnFrameworkInitializationCompleted()
    {
        var desktop = (IClassicDesktopStyleApplicationLifetime)ApplicationLifetime!;
        if (desktop.Args is ["tray"] or ["windowless"])
        {
            desktop.ShutdownMode = ShutdownMode.OnExplicitShutdown;
            TrayApp.Start(this, hasIcons: desktop.Args is ["tray"], () => CreateWindow(["blank"]).Show());
            return;
        }

        if (desktop.Args is ["gallery-simple"])
        {
            Styles[0] = new Avalonia.Themes.Simple.SimpleTheme();
            Styles[1] = (Avalonia.Styling.IStyle)Resources["SimpleGrid"]!;
        }

        var window = CreateWindow(desktop.Args ?? []);
        if (desktop.Args is ["gallery-dark"])
        {
            RequestedThemeVariant = Avalonia.Styling.ThemeVariant.Dark;
            window.ClearValue(Window.BackgroundProperty);
        }
        WhenShown(window, () =>
        {
            Console.WriteLine("shown");
            Remote.Connect((page, shown) => Dispatcher.UIThread.Post(() => ReplaceWindows(desktop, page, shown)));
        });
        Dispatcher.UIThread.UnhandledException += (_, e) => e.Handled = e.Exception is TimeoutException;
        desktop.ShutdownMode = ShutdownMode.OnMainWindowClose;
        desktop.MainWindow = window;
    }

    private static void WhenShown(Window window, Action action) =>
        window.Opened += (_, _) => Dispatcher.UIThread.Post(action, DispatcherPriority.Background);

    private static void ReplaceWindows(IClassicDesktopStyleApplicationLifetime desktop, string page, Action shown)
    {
        var old = desktop.Windows.ToList();
        var window = CreateWindow([page]);
        desktop.MainWindow = window;
        old.ForEach(each => each.Close());
        WhenShown(window, shown);
        window.Show();
    }

    private static MainWindow CreateWindow(string[] args)
    {
        int? Amount() =>
            args is [_, var amount] ? int.Parse(amount, System.Globalization.CultureInfo.InvariantCulture) : null;
        var window = new MainWindow { DataContext = new Model() };
        window.page.Content = args.FirstOrDefault() switch
        {
            _ when File.Exists("broken") => throw new InvalidOperationException("told to fail"),
            "form" or null => new Form(),
            "blank" => null,
            "agent" or "agent-strict" or "agent-open" or "agent-mutable" => new Desk().WithAgent(args[0]),
            "exposure" => Exposure.Create(),
            "gallery" or "gallery-dark" or "gallery-simple" => new Gallery(),
            "large" => Generated.Large(5000),
            "huge" => Generated.Large(50_000),
            "timed" => Generated.Timed(new Form()),
            "churn" => Generated.Churn(),
            "deep" => Generated.Deep(Amount() ?? 1500),
            "crowd" => Generated.Crowd(Amount() ?? 0),
            "noise" => Generated.Noise(Amount() ?? 0),
            var other when other.StartsWith("scatter-", StringComparison.Ordinal) =>
                Scatter.Create(Piece.SeedIn(other)),
            var other => PageTypes.Create(other),
        };
        return window;
    }
}
