using Avalonia.Controls;

namespace Awkward.Pages;

public sealed partial class Lab : UserControl
{
    public Lab() => InitializeComponent();
}
