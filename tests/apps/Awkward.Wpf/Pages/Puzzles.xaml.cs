namespace Awkward.Pages;

public sealed partial class Puzzles : UserControl
{
    public Puzzles() => InitializeComponent();
}
