namespace Awkward.Pages;

public sealed partial class Secrets : UserControl
{
    public Secrets() => InitializeComponent();

    private void OnPasswordChanged(object sender, RoutedEventArgs e) => ((Model)DataContext).Password = pin.Password;
}
