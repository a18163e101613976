using Avalonia.Controls;

namespace Awkward.Pages;

public sealed partial class Gallery : UserControl
{
    public Gallery() => InitializeComponent();
}
