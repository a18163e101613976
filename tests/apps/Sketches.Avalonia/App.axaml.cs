using Avalonia;
using Avalonia.Markup.Xaml;
using Avalonia.Styling;

namespace Sketches;

public sealed class App : Application
{
    public static ThemeVariant Sepia { get; } = new("Sepia", ThemeVariant.Light);

    public static AppBuilder BuildAvaloniaApp() => AppBuilder.Configure<App>().UsePlatformDetect().WithInterFont();

    public static void Main() => Environment.FailFast("A preview must not start the app.");

    public override void Initialize() => AvaloniaXamlLoader.Load(this);

    public override void OnFrameworkInitializationCompleted() => Main();
}
