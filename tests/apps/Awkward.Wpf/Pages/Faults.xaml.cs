namespace Awkward.Pages;

public sealed partial class Faults : UserControl
{
    public Faults() => InitializeComponent();

    private void Quit(object sender, RoutedEventArgs e) => Window.GetWindow(this).Close();
}
