namespace Edits.Library;

public sealed partial class Badge : UserControl
{
    public Badge()
    {
        InitializeComponent();
        // constructor
    }

    // members
}
