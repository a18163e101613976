namespace Awkward.Pages;

public sealed partial class Lists : UserControl
{
    public Lists() => InitializeComponent();
}
