using System.Windows;

namespace Orders.Views;

public sealed partial class MainWindow : Window
{
    public MainWindow() => InitializeComponent();
}
