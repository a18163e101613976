using Avalonia.Controls.ApplicationLifetimes;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>The open windows and popups. Avalonia has no public list that includes popups.</summary>
internal sealed class Surfaces
{
    private readonly List<Window> _windows = [];
    private readonly List<Popup> _popups = [];

    /// <summary>The window that a window manager would activate next. A private display has no manager.</summary>
    public Window? AwaitingActivation { get; set; }

    public static bool IsPopupHost(StyledElement element) => element is PopupRoot or OverlayPopupHost;

    /// <summary>A popup in a template keeps its place. A flyout, menu or tooltip belongs to its target.</summary>
    public static StyledElement? OpenerOf(Popup popup) =>
        popup.GetVisualParent() is not null ? popup : popup.PlacementTarget ?? popup.Parent;

    public static Window? MainWindow => Lifetime?.MainWindow;

    private static IClassicDesktopStyleApplicationLifetime? Lifetime =>
        Application.Current?.ApplicationLifetime as IClassicDesktopStyleApplicationLifetime;

    public IEnumerable<IDisposable> Follow() =>
    [
        Window.WindowOpenedEvent.AddClassHandler<Window>((window, _) =>
        {
            AddOnce(_windows, window);
            if (window is { ShowActivated: true, IsActive: false })
                AwaitingActivation = window;
        }),
        Window.WindowClosedEvent.AddClassHandler<Window>((window, _) =>
        {
            _windows.Remove(window);
            if (AwaitingActivation == window)
                AwaitingActivation = null;
        }),
        WindowBase.IsActiveProperty.Changed.AddClassHandler<Window>((window, _) =>
        {
            if (window.IsActive)
                AwaitingActivation = null;
        }),
        Popup.IsOpenProperty.Changed.AddClassHandler<Popup>((popup, _) =>
        {
            _popups.Remove(popup);
            if (popup.IsOpen)
                _popups.Add(popup);
        }),
    ];

    /// <summary>Finds what opened before the probe came.</summary>
    public void Discover()
    {
        var tops = Internals.RenderingTopLevels().ToList();
        foreach (var window in (Lifetime?.Windows ?? []).Concat(tops.OfType<Window>()))
            AddOnce(_windows, window);
        var pending = new List<Visual>(tops);
        for (var next = 0; next < pending.Count; next++)
        {
            if (IsPopupHost(pending[next]) && pending[next].Parent is Popup popup)
                AddOnce(_popups, popup);
            pending.AddRange(pending[next].GetVisualChildren());
        }
    }

    public bool IsOpen(Window window) => _windows.Contains(window);

    public List<Window> Windows() => [.. _windows.OrderBy(window => window != MainWindow)];

    public void AddPopupsOf(StyledElement opener, List<StyledElement> hosts)
    {
        foreach (var popup in _popups)
        {
            if (OpenerOf(popup) == opener && Internals.HostOf(popup) is { } host)
                hosts.Add(host);
        }
    }

    /// <summary>The window, and then the popups that have a native window of their own, from bottom to top.</summary>
    public List<TopLevel> LayersOf(Window window) =>
    [
        window,
        .. _popups.Select(Internals.HostOf).OfType<PopupRoot>()
            .Where(root => root.PlatformImpl is not null && WindowOf(root) == window),
    ];

    /// <summary>Where a layer's top left corner is in its window.</summary>
    public static Point OriginOf(TopLevel layer) =>
        layer is PopupRoot && WindowOf(layer) is { } window
            ? window.PointToClient(layer.PointToScreen(default))
            : default;

    public static Window? BlockingDialog(Window window)
    {
        Window? dialog = null;
        while ((dialog ?? window).OwnedWindows.LastOrDefault(IsShownDialog) is { } next)
            dialog = next;
        return dialog;
    }

    private static bool IsShownDialog(Window window) => window.IsVisible && Internals.IsDialog(window);

    private static Window? WindowOf(TopLevel layer)
    {
        while (layer is PopupRoot popup)
            layer = popup.ParentTopLevel;
        return layer as Window;
    }

    private static void AddOnce<T>(List<T> list, T item)
    {
        if (!list.Contains(item))
            list.Add(item);
    }
}
