using Avalonia.Controls;
using Avalonia.Interactivity;

namespace Orders.Views;

public sealed partial class ConfirmDialog : Window
{
    public ConfirmDialog() => InitializeComponent();

    private void Answer(object? sender, RoutedEventArgs e) => Close(sender == yes);
}
