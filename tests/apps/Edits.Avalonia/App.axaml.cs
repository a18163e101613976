using Avalonia.Controls.ApplicationLifetimes;
using Avalonia.Markup.Xaml;

namespace Edits;

public sealed class App : Application
{
    [STAThread]
    public static int Main(string[] args) =>
        AppBuilder.Configure<App>().UsePlatformDetect().WithInterFont().StartWithClassicDesktopLifetime(args);

    public override void Initialize() => AvaloniaXamlLoader.Load(this);

    public override void OnFrameworkInitializationCompleted()
    {
        GreetingFile.KeepCurrent();
        // windows
        var window = new MainWindow { DataContext = new Shop() };
        window.Opened += (_, _) => Console.WriteLine("shown");
        ((IClassicDesktopStyleApplicationLifetime)ApplicationLifetime!).MainWindow = window;
    }
}
