namespace Awkward;

/// <summary>Its layout throws at one width.</summary>
public sealed class Brittle : FrameworkElement
{
    public int Level { get; set; } = 1;

    protected override Size MeasureOverride(Size availableSize) =>
        Width == 13 ? throw new InvalidOperationException("unlucky width") : new Size(4, 4);
}
