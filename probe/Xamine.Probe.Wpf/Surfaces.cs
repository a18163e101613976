using System.Windows.Interop;
using Xamine.Probe.Wpf.Native;
using Xamine.Probe.Wpf.WinForms;

namespace Xamine.Probe.Wpf;

/// <summary>The windows and popups of the calling thread.</summary>
internal static class Surfaces
{
    [ThreadStatic]
    private static TurnCache<List<FrameworkElement>>? _popups;

    public static bool IsPopupRoot(DependencyObject? element) =>
        element is FrameworkElement { Parent: Popup } && Roles.Of(element) == Role.Popup;

    /// <summary>
    /// A popup in a template keeps its place. A context menu or tooltip belongs to its target. One that nothing on
    /// the screen has opened, such as a tray icon's menu, has no opener.
    /// </summary>
    public static DependencyObject? OpenerOf(FrameworkElement root)
    {
        if (root.Parent is not Popup { IsOpen: true } popup)
            return null;
        var opener = VisualTreeHelper.GetParent(popup) ?? popup.PlacementTarget ?? popup.Parent
            ?? Sources().Select(source => source.RootVisual).OfType<Window>().FirstOrDefault(each => each.IsVisible);
        return opener is UIElement { IsVisible: false } ? null : opener;
    }

    /// <summary>An app of Windows Forms has no WPF application, and its first form is the main one.</summary>
    public static DependencyObject? MainWindow => Application.Current is { } app
        ? app.CheckAccess() ? app.MainWindow : null
        : FormsUi.Windows().FirstOrDefault()?.Element;

    public static List<DependencyObject> Windows()
    {
        var roots = Sources().Select(source => source.RootVisual).Where(root => root is not null && IsTopLevel(root));
        // A window that has never been shown has no source.
        var declared = Application.Current is { } app && app.CheckAccess() ? app.Windows.Cast<Visual>() : [];
        var all = roots.Union(declared).Concat(FormsUi.Windows().Select(form => form.Element));
        var main = MainWindow;
        return [.. all.OrderBy(window => window != main), .. NativeDialog.Open()];
    }

    public static bool IsWindow(DependencyObject element) => element switch
    {
        Window or NativeDialog => Windows().Contains(element),
        ProxyElement own => own.Proxy.Parent is null && Windows().Concat(FormsUi.TrayIcons()).Contains(element),
        Visual visual =>
            VisualTreeHelper.GetParent(visual) is null && PresentationSource.FromVisual(visual) is not null
            && IsTopLevel(visual),
        _ => false,
    };

    public static List<FrameworkElement> OpenPopups() => (_popups ??= new(
        () => [.. Sources().Select(source => source.RootVisual).Where(IsPopupRoot).Cast<FrameworkElement>()])).Value;

    /// <summary>The window and then its popups, from bottom to top. Each is followed by the trees it hosts.</summary>
    public static List<Visual> LayersOf(Visual window, IElementTree<DependencyObject> tree) =>
        [.. TopLayersOf(window, tree).SelectMany(top => new[] { top }.Concat(HostedIn(top)))];

    /// <summary>The window, and then its popups from bottom to top.</summary>
    public static List<Visual> TopLayersOf(Visual window, IElementTree<DependencyObject> tree) =>
    [
        window,
        .. OpenPopups().Concat(FormsUi.Popups().Select(popup => (Visual)popup.Element))
            .Where(root => root != window && tree.WindowOf(root) == window && HandleOf(root) != IntPtr.Zero),
    ];

    /// <summary>The hosted trees that show in a window or popup, with the outer ones first.</summary>
    public static IEnumerable<Visual> HostedIn(DependencyObject layer) =>
        from root in HostedContent.Roots
        let windows = User32.SelfAndParents(HandleOf(root)).ToList()
        where windows.IndexOf(HandleOf(layer)) > 0 && Win32Windows.IsWindowVisible(windows[0])
        orderby windows.Count
        select root;

    public static IntPtr HandleOf(DependencyObject window) =>
        (window as NativeElement)?.Handle
        ?? FormsUi.ProxyOf(window)?.Handle
        ?? (window is Visual visual ? (PresentationSource.FromVisual(visual) as HwndSource)?.Handle : null)
        ?? IntPtr.Zero;

    public static double ScalingOf(DependencyObject window) => window is Visual visual and not ProxyElement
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

    /// <summary>The part of a layer that the windows around it do not cut off.</summary>
    public static Rect ShownBoundsOf(DependencyObject layer, DependencyObject window) =>
        InWindow(User32.ShownArea(HandleOf(layer)), window);

    /// <summary>Converts an area of the screen, in pixels, to the window's coordinates.</summary>
    public static Rect InWindow(Rect onScreen, DependencyObject window)
    {
        if (onScreen.IsEmpty)
            return onScreen;
        var area = Rect.Offset(onScreen, -(Vector)User32.ClientOrigin(HandleOf(window)));
        area.Scale(1 / ScalingOf(window), 1 / ScalingOf(window));
        return area;
    }

    /// <summary>Converts a point of the window to the screen's pixels.</summary>
    public static Point OnScreen(Point point, DependencyObject window) =>
        User32.ClientOrigin(HandleOf(window)) + ((Vector)point * ScalingOf(window));

    public static bool IsModal(DependencyObject window) =>
        window is NativeDialog || (window is Window own && Internals.IsDialog(own))
        || FormsUi.ProxyOf(window) is { IsModal: true };

    public static DependencyObject? BlockingDialog(DependencyObject window)
    {
        var handle = HandleOf(window);
        if (handle == IntPtr.Zero || User32.IsWindowEnabled(handle))
            return null;
        return Windows().FindLast(each => each != window && IsModal(each) && User32.IsWindowEnabled(HandleOf(each)));
    }

    public static IEnumerable<HwndSource> Sources() => PresentationSource.CurrentSources.OfType<HwndSource>()
        .Where(source => source.CheckAccess() && !source.IsDisposed);

    /// <summary>A child window is listed only while it shows in a window that is not one of the app's own.</summary>
    private static bool IsTopLevel(Visual root) => root switch
    {
        Window => true,
        FrameworkElement popup when Roles.Of(root) == Role.Popup =>
            popup.Parent is Popup { IsOpen: true } && OpenerOf(popup) is null,
        _ => User32.ParentOf(HandleOf(root)) == IntPtr.Zero
            || (HostedContent.HostOf(root) is null && Win32Windows.IsWindowVisible(HandleOf(root))),
    };
}
