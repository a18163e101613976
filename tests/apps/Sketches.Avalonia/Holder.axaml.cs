using Avalonia.Controls;

namespace Sketches;

public sealed partial class Holder : UserControl
{
    public Holder()
    {
        InitializeComponent();
        part.Caption = "set";
    }
}
