using System.Runtime.CompilerServices;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Reads a window's frame, and does what its title bar does.</summary>
internal sealed class WindowFrames : IWindowFrames<StyledElement>
{
    /// <summary>The former bounds of each window that we have maximised in the place of a window manager.</summary>
    private static readonly ConditionalWeakTable<Window, StrongBox<PixelRect>> NormalBounds = [];

    /// <summary>The state that each window had when we last minimised it. Avalonia does not keep it.</summary>
    private static readonly ConditionalWeakTable<Window, StrongBox<WindowState>> FormerStates = [];

    public WindowFrame Describe(StyledElement element)
    {
        if (element is not Window window)
            return new WindowFrame { State = StateOf(element) };
        using var desktop = Unmanaged(window);
        return new WindowFrame
        {
            State = StateOf(window),
            Bounds = BoundsOf(window).ToRect(1).ToWire(),
            Screens = [.. window.Screens.All.Select(screen => screen.Bounds.ToRect(1).ToWire())],
            IsActive = window.IsActive,
            IsUnmanaged = desktop is not null,
        };
    }

    public FrameState StateOf(StyledElement window) => window switch
    {
        Window { IsVisible: false } => FrameState.Hidden,
        Window { WindowState: WindowState.Minimized } => FrameState.Minimized,
        Window { WindowState: WindowState.Maximized or WindowState.FullScreen } => FrameState.Maximized,
        _ => FrameState.Normal,
    };

    public Wire.Point ToScreen(StyledElement window, Wire.Point point) => window is WindowBase top
        ? (OriginOf(top) + (point.ToAvalonia() * top.DesktopScaling)).ToWire()
        : point;

    public static Point FromScreen(TopLevel layer, Point point) =>
        (point - OriginOf(layer)) / ((layer as WindowBase)?.DesktopScaling ?? 1);

    public static Action Perform(Window window, WindowStep step) => step.Operation switch
    {
        WindowOperation.Minimize when !Internals.CanMinimize(window) =>
            throw Refusal("it cannot be minimized (CanMinimize is false)"),
        WindowOperation.Maximize when !Internals.CanMaximize(window) =>
            throw Refusal($"it cannot be maximized ({(window.CanResize ? "CanMaximize" : "CanResize")} is false)"),
        // Window.Close would tell the handlers that the app itself is closing the window.
        WindowOperation.Close => () => window.PlatformImpl?.Closing?.Invoke(WindowCloseReason.WindowClosing),
        WindowOperation.Minimize => () => SetState(window, WindowState.Minimized),
        WindowOperation.Maximize => () => SetState(window, WindowState.Maximized),
        WindowOperation.Restore => () => Restore(window),
        WindowOperation.Move => () => Move(window, PixelPoint.FromPoint(step.Position.ToAvalonia(), 1)),
        _ => () => Activate(window),
    };

    public static void SetState(Window window, WindowState state)
    {
        if (window.WindowState == state || window.PlatformImpl is not { } platform)
            return;
        if (state == WindowState.Minimized)
            FormerStates.AddOrUpdate(window, new(window.WindowState));
        using var desktop = Unmanaged(window);
        if (desktop is null)
        {
            platform.WindowState = state;
            return;
        }
#if AVALONIA11
        // Avalonia 11 takes the state on trust, and would not hear of it from a server that has never had a manager.
        platform.WindowState = state;
#else
        desktop.SetState(window, state);
#endif
        if (state == WindowState.Maximized && window.Screens.ScreenFromWindow(window) is var screen
            && (screen ?? window.Screens.Primary)?.WorkingArea is { } area)
        {
            NormalBounds.TryAdd(window, new(BoundsOf(window)));
            int Within(int room, double limit) => (int)Math.Min(room, limit * window.DesktopScaling);
            var size = new PixelSize(Within(area.Width, window.MaxWidth), Within(area.Height, window.MaxHeight));
            desktop.SetBounds(window, new PixelRect(area.Position, size));
        }
        else if (state == WindowState.Normal && NormalBounds.TryGetValue(window, out var normal))
        {
            NormalBounds.Remove(window);
            desktop.SetBounds(window, normal.Value);
        }
    }

    /// <summary>Returns the display only if it has no window manager, since Avalonia then asks in vain.</summary>
    private static X11Desktop? Unmanaged(Window window)
    {
        var desktop = X11Desktop.Of(window);
        if (desktop is not { HasWindowManager: true })
            return desktop;
        desktop.Dispose();
        return null;
    }

    private static Point OriginOf(TopLevel layer) =>
        layer.PlatformImpl is null ? default : layer.PointToScreen(default).ToPoint(1);

    private static PixelRect BoundsOf(Window window) =>
        new(window.Position, PixelSize.FromSize(window.FrameSize ?? window.ClientSize, window.DesktopScaling));

    private static ProbeException Refusal(string why) => new(ErrorCode.UnsupportedAction, why);

    private static void Restore(Window window)
    {
        var wasMinimized = window.WindowState == WindowState.Minimized;
        FormerStates.TryGetValue(window, out var former);
        FormerStates.Remove(window);
        SetState(window, wasMinimized && former is not null ? former.Value : WindowState.Normal);
        // A window manager shows a minimised window again only when it is asked to activate it.
        if (wasMinimized)
            window.Activate();
    }

    private static void Move(Window window, PixelPoint corner)
    {
        SetState(window, WindowState.Normal);
        window.Position = corner;
    }

    private static void Activate(Window window)
    {
        if (window.WindowState == WindowState.Minimized)
            Restore(window);
        using var desktop = Unmanaged(window);
        desktop?.Activate(window);
        window.Activate();
    }
}
