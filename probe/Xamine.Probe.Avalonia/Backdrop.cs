using Avalonia.Media;
using Avalonia.Styling;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Stands in for what the system draws behind a window, such as Mica.</summary>
internal static class Backdrop
{
    /// <summary>Prefers the colour that Avalonia paints where the system has no transparency.</summary>
    public static uint ColorOf(Window window)
    {
        var isDark = IsDark(window.ActualThemeVariant);
        // The Simple theme has a white fallback in its dark variant too.
        return window.TransparencyBackgroundFallback is ISolidColorBrush { Color: { A: byte.MaxValue } own }
            && (own.ToHsl().L < 0.5) == isDark
                ? own.ToUInt32()
                : (isDark ? Colors.Black : Colors.White).ToUInt32();
    }

    /// <summary>A window that asks for no transparency can still be given the level Transparent.</summary>
    public static bool ShowsDesktop(Window window) =>
        window.ActualTransparencyLevel is var level && window.TransparencyLevelHint.Contains(level)
        && level != WindowTransparencyLevel.None && level != WindowTransparencyLevel.Mica;

    private static bool IsDark(ThemeVariant? variant) =>
        variant is not null && (variant == ThemeVariant.Dark || IsDark(variant.InheritVariant));
}
