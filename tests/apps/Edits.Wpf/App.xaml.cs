[assembly: ThemeInfo(ResourceDictionaryLocation.None, ResourceDictionaryLocation.SourceAssembly)]

namespace Edits;

public sealed partial class App : Application
{
    protected override void OnStartup(StartupEventArgs e)
    {
        GreetingFile.KeepCurrent();
        // windows
        MainWindow = new MainWindow { DataContext = new Shop() };
        MainWindow.ContentRendered += (_, _) => Console.WriteLine("shown");
        MainWindow.Show();
    }
}
