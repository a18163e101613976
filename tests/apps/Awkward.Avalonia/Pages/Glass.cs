using Avalonia.Controls;
using Avalonia.Media;
using Avalonia.Styling;

namespace Awkward.Pages;

/// <summary>Opens windows that paint no background of their own.</summary>
public sealed class Glass : StackPanel
{
    public Glass()
    {
        Add("dark", ThemeVariant.Dark, "#303030");
        Add("light", ThemeVariant.Light, "#E0E0E0");
    }

    private void Add(string name, ThemeVariant theme, string faint)
    {
        var button = new Button { Name = name, Content = name };
        button.Click += (_, _) => new Window
        {
            Title = name,
            Width = 200,
            Height = 100,
            RequestedThemeVariant = theme,
            Background = Brushes.Transparent,
            TransparencyLevelHint = [WindowTransparencyLevel.Mica],
            // Avalonia paints its fallback on a display without Mica, so this gives the pixels that Windows would.
            TransparencyBackgroundFallback = Brushes.Transparent,
            Content = new StackPanel
            {
                Children =
                {
                    new TextBlock { Name = "plain", Text = "Plain" },
                    new TextBlock { Name = "faint", Text = "Faint", Foreground = Brush.Parse(faint) },
                },
            },
        }.Show();
        Children.Add(button);
    }
}
