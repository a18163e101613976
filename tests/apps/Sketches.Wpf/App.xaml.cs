using System.Windows;

namespace Sketches;

public sealed partial class App : Application
{
    protected override void OnStartup(StartupEventArgs e) => Environment.FailFast("A preview must not start the app.");
}
