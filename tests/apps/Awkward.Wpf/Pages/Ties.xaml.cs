namespace Awkward.Pages;

public sealed partial class Ties : UserControl
{
    public Ties() => InitializeComponent();
}
