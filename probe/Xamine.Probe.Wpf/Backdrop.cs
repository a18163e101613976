using System.Windows.Interop;

namespace Xamine.Probe.Wpf;

/// <summary>Stands in for what the system draws behind a window, such as Mica.</summary>
internal static class Backdrop
{
    /// <summary>Both light and dark text can be read on it.</summary>
    private static readonly Color Desktop = Colors.Gray;

    public static uint ColorOf(Window window)
    {
        var color = ThemeColor(window) ?? (ShowsDesktop(window) ? Desktop : SurfaceColor(window));
        return Looks.Argb(byte.MaxValue, color.R, color.G, color.B);
    }

    public static bool ShowsDesktop(Window window) => window.AllowsTransparency;

    /// <summary>The Fluent theme, and the libraries that it came from, use this where there is no Mica.</summary>
    private static Color? ThemeColor(Window window) =>
        window.TryFindResource("ApplicationBackgroundColor") as Color?;

    /// <summary>WPF clears its surface to this colour. An app makes it transparent to let Mica through.</summary>
    private static Color SurfaceColor(Window window) =>
        PresentationSource.FromVisual(window) is HwndSource { CompositionTarget.BackgroundColor: { A: > 0 } color }
            ? color
            : IsLight(window.Foreground) ? Colors.Black : Colors.White;

    private static bool IsLight(Brush? brush) =>
        brush is SolidColorBrush { Color: var color } && color.R + color.G + color.B > 3 * 128;
}
