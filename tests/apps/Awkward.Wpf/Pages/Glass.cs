using System.Windows.Media;

namespace Awkward.Pages;

/// <summary>Opens windows that paint no background of their own. The Fluent theme needs .NET 9.</summary>
public sealed class Glass : StackPanel
{
    public Glass()
    {
        Add("dark", Color.FromRgb(0x30, 0x30, 0x30), window => UseFluent(window, "Dark"));
        Add("light", Color.FromRgb(0xE0, 0xE0, 0xE0), window => UseFluent(window, "Light"));
        Add("overlay", Colors.White, window =>
            (window.WindowStyle, window.AllowsTransparency) = (WindowStyle.None, true));
    }

    private static void UseFluent(Window window, string mode)
    {
#if NET9_0_OR_GREATER
#pragma warning disable WPF0001
        window.ThemeMode = new ThemeMode(mode);
#pragma warning restore WPF0001
#else
        window.Tag = mode;
#endif
    }

    private void Add(string name, Color faint, Action<Window> prepare)
    {
        var button = new Button { Name = name, Content = name };
        button.Click += (_, _) =>
        {
            var texts = new StackPanel();
            texts.Children.Add(new TextBlock { Name = "plain", Text = "Plain" });
            texts.Children.Add(
                new TextBlock { Name = "faint", Text = "Faint", Foreground = new SolidColorBrush(faint) });
            // The theme makes the background transparent only on a system that has Mica.
            var window = new Window { Title = name, Width = 200, Height = 100, Background = Brushes.Transparent };
            window.Content = texts;
            prepare(window);
            window.Show();
        };
        Children.Add(button);
    }
}
