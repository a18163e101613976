using Avalonia.Controls;

namespace Awkward.Pages;

public sealed partial class Templated : UserControl
{
    public Templated() => InitializeComponent();
}
