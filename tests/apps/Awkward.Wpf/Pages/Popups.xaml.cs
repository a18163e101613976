namespace Awkward.Pages;

public sealed partial class Popups : UserControl
{
    public Popups() => InitializeComponent();

    private void Ask(object sender, RoutedEventArgs e)
    {
        var ok = new Button { Name = "ok", Content = "OK", IsDefault = true, Width = 200, Height = 100 };
        var dialog = new Window
        {
            Title = "Question",
            SizeToContent = SizeToContent.WidthAndHeight,
            Content = ok,
            Owner = Window.GetWindow(this),
        };
        ok.Click += (_, _) => dialog.DialogResult = true;
        dialog.ShowDialog();
        ((Model)DataContext).Status = "answered";
    }

    private void OpenTool(object sender, RoutedEventArgs e)
    {
        var button = new Button
        {
            Name = "add",
            Content = "Add",
            Command = ((Model)DataContext).SayCommand,
            CommandParameter = "from the tool",
        };
        new Window { Title = "Tool", Left = 0, Top = 0, Width = 240, Height = 120, Content = button }.Show();
    }
}
