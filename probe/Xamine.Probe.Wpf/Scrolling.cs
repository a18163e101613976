namespace Xamine.Probe.Wpf;

/// <summary>The viewport that scrolls an element's content. A virtualised list counts rows, not pixels.</summary>
internal static class Scrolling
{
    /// <summary>Returns null when there is no viewport, or when everything fits in it.</summary>
    public static ScrollState? StateOf(DependencyObject element)
    {
        if (ViewerOf(element) is not { } viewer || (viewer.ScrollableWidth < 0.5 && viewer.ScrollableHeight < 0.5))
            return null;
        return new ScrollState
        {
            Offset = new Point(viewer.HorizontalOffset, viewer.VerticalOffset).ToWire(),
            Extent = new Size(viewer.ExtentWidth, viewer.ExtentHeight).ToWire(),
            Viewport = new Size(viewer.ViewportWidth, viewer.ViewportHeight).ToWire(),
        };
    }

    public static void ScrollTo(DependencyObject element, Wire.Point offset)
    {
        var viewer = ViewerOf(element) ?? throw new ProbeException(ErrorCode.UnsupportedAction, "it does not scroll");
        viewer.ScrollToHorizontalOffset(offset.X);
        viewer.ScrollToVerticalOffset(offset.Y);
    }

    public static void RevealItem(ItemsControl list, int index)
    {
        if (list.IsGrouping && index < list.Items.Count && !Roles.IsPlaceholder(list.Items[index]))
            Grids.RevealGroupedItem(list, index);
        if (list.ItemContainerGenerator.ContainerFromIndex(index) is FrameworkElement row)
            row.BringIntoView();
        else if (!list.IsGrouping && Internals.ItemsHost(list) is VirtualizingPanel panel)
            panel.BringIndexIntoViewPublic(index);
    }

    private static ScrollViewer? ViewerOf(DependencyObject element) =>
        element as ScrollViewer ?? TemplateParts.Of(element).OfType<ScrollViewer>().FirstOrDefault();
}
