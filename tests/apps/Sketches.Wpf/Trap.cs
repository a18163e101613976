using System.Windows;

namespace Sketches;

public sealed class Trap : FrameworkElement
{
    protected override Size MeasureOverride(Size availableSize) =>
        throw new InvalidOperationException("It cannot be measured.");
}
