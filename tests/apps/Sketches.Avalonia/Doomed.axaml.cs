using Avalonia.Controls;

namespace Sketches;

public sealed partial class Doomed : UserControl
{
    static Doomed() => throw new InvalidOperationException("The class cannot be used.");

    public Doomed() => InitializeComponent();
}
