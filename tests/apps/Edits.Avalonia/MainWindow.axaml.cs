namespace Edits;

public sealed partial class MainWindow : Window
{
    public MainWindow() => InitializeComponent();
}
