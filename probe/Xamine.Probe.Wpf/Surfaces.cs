using System.Windows.Interop;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf;

/// <summary>The windows and popups of the calling thread.</summary>
internal static class Surfaces
{
    [ThreadStatic]
    private static List<FrameworkElement>? _popups;

    public static bool IsPopupRoot(DependencyObject? element) =>
        element is FrameworkElement { Parent: Popup } && Roles.Of(element) == Role.Popup;

    /// <summary>A popup in a template keeps its place. A context menu or tooltip belongs to its target.</summary>
    public static DependencyObject? OpenerOf(FrameworkElement root) => root.Parent is Popup { IsOpen: true } popup
        ? VisualTreeHelper.GetParent(popup) ?? popup.PlacementTarget ?? popup.Parent
            ?? Sources().Select(source => source.RootVisual).OfType<Window>().FirstOrDefault()
        : null;

    public static Window? MainWindow => Application.Current is { } app && app.CheckAccess() ? app.MainWindow : null;

    public static List<DependencyObject> Windows()
    {
        var roots = Sources()
            .Select(source => source.RootVisual)
            .Where(root => root is not null && Roles.Of(root) != Role.Popup);
        // A window that has never been shown has no source.
        var declared = Application.Current is { } app && app.CheckAccess() ? app.Windows.Cast<Visual>() : [];
        return [.. roots.Union(declared).OrderBy(window => window != MainWindow), .. NativeDialog.Open()];
    }

    public static bool IsWindow(DependencyObject element) => element switch
    {
        Window or NativeDialog => Windows().Contains(element),
        Visual visual =>
            VisualTreeHelper.GetParent(visual) is null && Roles.Of(visual) != Role.Popup
            && PresentationSource.FromVisual(visual) is not null,
        _ => false,
    };

    /// <summary>A walk asks about every element, so the popups are listed once for each turn of the thread.</summary>
    public static List<FrameworkElement> OpenPopups()
    {
        if (_popups is null)
        {
            _popups = [.. Sources().Select(source => source.RootVisual).Where(IsPopupRoot).Cast<FrameworkElement>()];
            System.Windows.Threading.Dispatcher.CurrentDispatcher.BeginInvoke(
                System.Windows.Threading.DispatcherPriority.Send, new Action(() => _popups = null));
        }

        return _popups;
    }

    /// <summary>The window, and then its popups from bottom to top.</summary>
    public static List<Visual> LayersOf(Visual window, IElementTree<DependencyObject> tree) =>
    [
        window,
        .. OpenPopups().Where(root => tree.WindowOf(root) == window && PresentationSource.FromVisual(root) is not null),
    ];

    public static IntPtr HandleOf(DependencyObject window) =>
        (window as NativeElement)?.Handle
        ?? (window is Visual visual ? (PresentationSource.FromVisual(visual) as HwndSource)?.Handle : null)
        ?? IntPtr.Zero;

    public static double ScalingOf(DependencyObject window) => window is Visual visual
        ? PresentationSource.FromVisual(visual)?.CompositionTarget?.TransformToDevice.M11 ?? 1
        : Sources().FirstOrDefault()?.CompositionTarget?.TransformToDevice.M11 ?? 1;

    /// <summary>A window's own size includes its frame.</summary>
    public static Size ClientSize(DependencyObject window) =>
        (Size)((Vector)User32.ClientSize(HandleOf(window)) / ScalingOf(window));

    /// <summary>Where the top left corner of a popup or native control is in its window.</summary>
    public static Vector OriginOf(DependencyObject layer, DependencyObject window) =>
        layer == window
            ? default
            : (User32.ClientOrigin(HandleOf(layer)) - User32.ClientOrigin(HandleOf(window))) / ScalingOf(window);

    public static Rect BoundsOf(DependencyObject layer, DependencyObject window) =>
        new((Point)OriginOf(layer, window), ClientSize(layer));

    public static bool IsModal(DependencyObject window) =>
        window is NativeDialog || (window is Window own && Internals.IsDialog(own));

    public static DependencyObject? BlockingDialog(DependencyObject window)
    {
        var handle = HandleOf(window);
        if (handle == IntPtr.Zero || User32.IsWindowEnabled(handle))
            return null;
        return Windows().FindLast(each => each != window && IsModal(each) && User32.IsWindowEnabled(HandleOf(each)));
    }

    private static IEnumerable<HwndSource> Sources() => PresentationSource.CurrentSources.OfType<HwndSource>()
        .Where(source => source.CheckAccess() && !source.IsDisposed);
}
