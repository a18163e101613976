using Avalonia.Controls;

namespace Awkward.Pages;

public sealed partial class Smells : UserControl
{
    public Smells() => InitializeComponent();
}
