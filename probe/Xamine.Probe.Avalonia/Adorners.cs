namespace Xamine.Probe.AvaloniaUi;

internal static class Adorners
{
    /// <summary>Returns the transform with which the visual is drawn in its window or popup.</summary>
    public static Matrix? TransformToLayer(this Visual visual, TopLevel layer)
    {
#if AVALONIA11
        // Avalonia 11 lays an adorner out at its layer's corner, and only the compositor moves it to its element.
        foreach (var above in visual.GetSelfAndVisualAncestors())
        {
            if (AdornerLayer.GetAdornedElement(above) is { } adorned && above.GetVisualParent() is AdornerLayer own)
                return visual.TransformToVisual(own) * adorned.TransformToVisual(layer);
        }
#endif
        return visual.TransformToVisual(layer);
    }
}
