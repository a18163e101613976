namespace Awkward.Pages;

public sealed partial class Entries : UserControl
{
    public Entries()
    {
        InitializeComponent();
        first.TextChanged += (_, _) => second.Focus();
    }
}
