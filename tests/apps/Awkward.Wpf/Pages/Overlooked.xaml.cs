namespace Awkward.Pages;

public sealed partial class Overlooked : UserControl
{
    public Overlooked() => InitializeComponent();
}
