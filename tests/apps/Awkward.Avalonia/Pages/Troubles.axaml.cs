using Avalonia.Controls;

namespace Awkward.Pages;

public sealed partial class Troubles : UserControl
{
    public Troubles()
    {
        InitializeComponent();
        DataContext = _report;
        Loaded += (_, _) => Freezes.OnRequest();
        foreach (var (name, action) in Buttons)
        {
            var button = new Button { Name = name, Content = name };
            button.Click += (_, _) => action();
            buttons.Children.Add(button);
        }
    }
}
