using Avalonia.Controls;
using Avalonia.Interactivity;

namespace Sketches;

public sealed partial class Card : UserControl
{
    public Card()
    {
        InitializeComponent();
        status.Text = "made";
    }

    private void OnAdd(object? sender, RoutedEventArgs e) => status.Text = "added";
}
