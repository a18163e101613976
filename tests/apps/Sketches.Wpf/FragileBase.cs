using System.Windows.Controls;

namespace Sketches;

public class FragileBase : UserControl
{
    public FragileBase() => Fault.At("base");
}
