using System.Windows;
using System.Windows.Controls;

namespace Sketches;

public sealed partial class Card : UserControl
{
    public Card()
    {
        InitializeComponent();
        status.Text = "made";
    }

    private void OnAdd(object sender, RoutedEventArgs e) => status.Text = "added";
}
