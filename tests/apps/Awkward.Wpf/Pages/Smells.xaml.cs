namespace Awkward.Pages;

public sealed partial class Smells : UserControl
{
    public Smells() => InitializeComponent();
}
