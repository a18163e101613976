using Avalonia.Controls;

namespace Awkward.Pages;

public sealed partial class Homemade : UserControl
{
    public Homemade() => InitializeComponent();
}
