using Avalonia.Controls;
using Avalonia.Interactivity;
using Avalonia.Threading;

namespace Awkward.Pages;

public sealed partial class Popups : UserControl
{
    public Popups() => InitializeComponent();

    /// <summary>Does not return until the dialog closes, as WPF's ShowDialog does not.</summary>
    private void Ask(object? sender, RoutedEventArgs e)
    {
        var ok = new Button { Name = "ok", Content = "OK", IsDefault = true };
        var dialog = new Window { Title = "Question", Width = 200, Height = 100, Content = ok };
        var frame = new DispatcherFrame();
        ok.Click += (_, _) => dialog.Close();
        dialog.Closed += (_, _) => frame.Continue = false;
        _ = dialog.ShowDialog((Window)TopLevel.GetTopLevel(this)!);
        Dispatcher.UIThread.PushFrame(frame);
        ((Model)DataContext!).Status = "answered";
    }

    private void OpenTool(object? sender, RoutedEventArgs e)
    {
        var model = (Model)DataContext!;
        var button = new Button
        {
            Name = "add",
            Content = "Add",
            Command = model.SayCommand,
            CommandParameter = "from the tool",
        };
        new Window { Title = "Tool", Width = 240, Height = 120, Content = button }.Show();
    }
}
