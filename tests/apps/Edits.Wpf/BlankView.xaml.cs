namespace Edits;

public sealed partial class BlankView : UserControl
{
    public BlankView()
    {
        InitializeComponent();
        // constructor
    }

    // members
}
