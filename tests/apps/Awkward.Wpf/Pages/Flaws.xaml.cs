namespace Awkward.Pages;

public sealed partial class Flaws : UserControl
{
    public Flaws() => InitializeComponent();
}
