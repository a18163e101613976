using Avalonia.Controls;

namespace Awkward;

public sealed partial class MainWindow : Window
{
    public MainWindow() => InitializeComponent();
}
