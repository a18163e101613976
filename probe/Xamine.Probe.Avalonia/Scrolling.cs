namespace Xamine.Probe.AvaloniaUi;

/// <summary>The viewport that scrolls an element's content.</summary>
internal static class Scrolling
{
    /// <summary>Returns null when there is no viewport, or when everything fits in it.</summary>
    public static ScrollState? StateOf(StyledElement element)
    {
        var (offset, extent, viewport) = ViewerOf(element) is { } viewer
            ? (viewer.Offset, viewer.Extent, viewer.Viewport)
            : DataGrids.ScrollRange(element);
        var overflows = extent.Width > viewport.Width + 0.5 || extent.Height > viewport.Height + 0.5;
        if (!overflows)
            return null;
        return new() { Offset = ((Point)offset).ToWire(), Extent = extent.ToWire(), Viewport = viewport.ToWire() };
    }

    public static void ScrollTo(StyledElement element, Point offset)
    {
        if (ViewerOf(element) is { } viewer)
            viewer.SetCurrentValue(ScrollViewer.OffsetProperty, (Vector)offset);
        else if (DataGrids.IsGrid(element))
            DataGrids.ScrollBy(element, (Vector)offset - DataGrids.ScrollRange(element).Offset);
        else
            throw new ProbeException(ErrorCode.UnsupportedAction, "it does not scroll");
    }

    /// <summary>A template may have a second, smaller viewer for its headers.</summary>
    private static ScrollViewer? ViewerOf(StyledElement element) =>
        element as ScrollViewer
        ?? TemplateParts.Of(element).OfType<ScrollViewer>().MaxBy(part => part.Bounds.Width * part.Bounds.Height);
}
