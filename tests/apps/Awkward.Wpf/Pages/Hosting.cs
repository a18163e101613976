using System.Windows.Media;

namespace Awkward.Pages;

/// <summary>WPF content in child windows, one of them inside another.</summary>
public sealed class Hosting : StackPanel
{
    public Hosting()
    {
        var note = new TextBox { Name = "note" };
        var size = new ComboBox { Name = "size", ItemsSource = new[] { "Small", "Large" } };
        size.SelectionChanged += (_, _) => Say($"size {size.SelectedItem}");
        var inner = new ContentHost(Panel(Brushes.Cyan, Button("deep", () => Say("deep")))) { Height = 60 };
        var content = Panel(
            Brushes.Lime,
            note,
            new PasswordBox { Name = "pin", Password = "swordfish" },
            size,
            Button("send", () => Say($"sent {note.Text}")),
            inner);
        var pane = new ContentHost(content) { Name = "pane", Width = 300, Height = 200, Margin = new(40, 10, 0, 0) };
        pane.HorizontalAlignment = HorizontalAlignment.Left;
        var far = new ContentHost(Panel(Brushes.Yellow, Button("far", () => Say("far")))) { Height = 40 };
        Children.Add(pane);
        Children.Add(Button("lock", () => pane.IsEnabled = false));
        Children.Add(Button("hide", () => pane.Visibility = Visibility.Hidden));
        Children.Add(Button("remove", () => Children.Remove(pane)));
        Children.Add(Button("libraries", () => Say(HasLoadedForms() ? "with forms" : "without forms")));
        Children.Add(
            new ScrollViewer { Height = 100, Content = Panel(Brushes.White, new Border { Height = 900 }, far) });
    }

    private static bool HasLoadedForms() =>
        AppDomain.CurrentDomain.GetAssemblies().Any(each => each.GetName().Name == "System.Windows.Forms");

    private static StackPanel Panel(Brush background, params UIElement[] children)
    {
        var panel = new StackPanel { Background = background };
        Array.ForEach(children, child => panel.Children.Add(child));
        return panel;
    }

    private static Button Button(string name, Action click)
    {
        var button = new Button { Name = name, Content = name, Width = 80, Height = 24 };
        button.Click += (_, _) => click();
        return button;
    }

    private void Say(string text) => ((Model)DataContext).Status = text;
}
