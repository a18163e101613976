using Avalonia;
using Avalonia.Controls;

namespace Sketches;

public sealed class Trap : Control
{
    protected override Size MeasureOverride(Size availableSize) =>
        throw new InvalidOperationException("It cannot be measured.");
}
