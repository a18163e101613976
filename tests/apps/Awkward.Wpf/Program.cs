using System.Windows.Threading;
using Awkward.Pages;

namespace Awkward;

internal static class Program
{
    /// <summary>The first argument names the page.</summary>
    [STAThread]
    private static int Main(string[] args)
    {
        if (args is ["caller", ..])
            return Caller.Run([.. args.Skip(1)]);
        if (args is [_, "dpi-unaware"])
            SetProcessDpiAwarenessContext(new IntPtr(-1));
        if (args is ["element-host"])
            return FormsApp.Run();
        if (args is ["tray"] or ["windowless"])
            return TrayApp.Run(hasIcons: args is ["tray"], () => CreateWindow("blank").Show());
        if (args is not ["no-ui"])
            return Run(args.FirstOrDefault());
        Console.WriteLine("shown");
        return Console.In.Read();
    }

    private static int Run(string? page)
    {
        var app = page == "no-application" ? null : new Application { ShutdownMode = ShutdownMode.OnMainWindowClose };
        app?.Resources.Add("Shadowed", System.Windows.Media.Brushes.Red);
        const string Fluent = "pack://application:,,,/PresentationFramework.Fluent;component/Themes/Fluent.Light.xaml";
        if (page == "gallery-fluent")
            app?.Resources.MergedDictionaries.Add(new() { Source = new Uri(Fluent) });
        var window = CreateWindow(page);
        window.ContentRendered += (_, _) =>
        {
            Console.WriteLine("shown");
            Remote.Connect((next, shown) => window.Dispatcher.Invoke(() => ReplaceWindows(next, shown)));
        };
        window.Dispatcher.UnhandledException += (_, e) => e.Handled = e.Exception is TimeoutException;
        if (app is not null)
            return app.Run(window);
        window.Show();
        Dispatcher.Run();
        return 0;
    }

    private static void ReplaceWindows(string page, Action shown)
    {
        var old = Application.Current.Windows.Cast<Window>().ToList();
        var window = CreateWindow(page);
        Application.Current.MainWindow = window;
        old.ForEach(each => each.Close());
        window.ContentRendered += (_, _) => shown();
        window.Show();
    }

    private static MainWindow CreateWindow(string? page)
    {
        var window = new MainWindow
        {
            DataContext = new Model(),
            FlowDirection = page == "mirrored" ? FlowDirection.RightToLeft : FlowDirection.LeftToRight,
        };
        window.page.Content = page switch
        {
            "form" or "no-application" or null => new Form(),
            "blank" => null,
            "agent" or "agent-strict" or "agent-open" or "agent-mutable" => new Desk().WithAgent(page),
            "exposure" => Exposure.Create(),
            "gallery" or "gallery-fluent" => new Gallery(),
            "mirrored" => new Popups(),
            "large" => Generated.Large(5000),
            "huge" => Generated.Large(50_000),
            "timed" => Generated.Timed(new Form()),
            "churn" => Generated.Churn(),
            "deep" => Generated.Deep(),
            _ when page.StartsWith("scatter-", StringComparison.Ordinal) => Scatter.Create(Piece.SeedIn(page)),
            _ => PageTypes.Create(page),
        };
        return window;
    }

    [System.Runtime.InteropServices.DllImport("user32.dll")]
    private static extern bool SetProcessDpiAwarenessContext(IntPtr context);
}
