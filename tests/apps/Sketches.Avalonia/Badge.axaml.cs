using Avalonia.Controls;

namespace Sketches;

public sealed partial class Badge : UserControl
{
    public Badge() => InitializeComponent();
}
