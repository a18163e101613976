namespace Edits;

public sealed partial class BlankWindow : Window
{
    public BlankWindow()
    {
        InitializeComponent();
        // constructor
    }

    // members
}
