using Avalonia.Controls;

namespace Awkward.Pages;

public sealed partial class Riddles : UserControl
{
    public Riddles() => InitializeComponent();
}
