using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf;

/// <summary>Reads a window's frame, and sends the commands that its title bar sends.</summary>
internal sealed class WindowFrames : IWindowFrames<DependencyObject>
{
    private const int Minimize = 0xF020;
    private const int Maximize = 0xF030;
    private const int Close = 0xF060;
    private const int Restore = 0xF120;
    private const int MinimizeBox = 0x20000;
    private const int MaximizeBox = 0x10000;

    public WindowFrame Describe(DependencyObject window) => new()
    {
        State = StateOf(window),
        Bounds = Win32Frames.BoundsOf(FrameOf(window)).ToWire(),
        Screens = Win32Frames.Screens().ConvertAll(screen => screen.ToWire()),
        IsActive = FrameOf(window) != IntPtr.Zero && FrameOf(window) == User32.GetActiveWindow(),
    };

    public FrameState StateOf(DependencyObject window) => FrameOf(window) switch
    {
        var frame when !Win32Windows.IsWindowVisible(frame) => FrameState.Hidden,
        var frame when Win32Frames.IsIconic(frame) => FrameState.Minimized,
        var frame => Win32Frames.IsZoomed(frame) ? FrameState.Maximized : FrameState.Normal,
    };

    public Wire.Point ToScreen(DependencyObject window, Wire.Point point) =>
        (OriginOf(window) + ((Vector)point.ToWpf() * Surfaces.ScalingOf(window))).ToWire();

    public static Point FromScreen(DependencyObject window, Point point) =>
        (Point)((point - OriginOf(window)) / Surfaces.ScalingOf(window));

    public static Action Perform(DependencyObject window, WindowStep step)
    {
        var frame = FrameOf(window);
        var mode = (window as Window)?.ResizeMode;
        return step.Operation switch
        {
            WindowOperation.Close when Win32Frames.HasGreyItem(frame, Close) || NeedsAnAnswer(frame) =>
                throw Refusal("its close button is disabled"),
            WindowOperation.Minimize when !Win32Frames.HasStyle(frame, MinimizeBox) =>
                throw Refusal($"it cannot be minimized ({Lack(mode is ResizeMode.NoResize)})"),
            WindowOperation.Maximize when !Win32Frames.HasStyle(frame, MaximizeBox) =>
                throw Refusal($"it cannot be maximized ({Lack(mode < ResizeMode.CanResize)})"),
            WindowOperation.Close => () => Command(frame, Close),
            WindowOperation.Minimize => () => Command(frame, Minimize),
            WindowOperation.Maximize => () => Command(frame, Maximize),
            WindowOperation.Restore => () => Command(frame, Restore),
            WindowOperation.Move => () => Move(frame, step.Position.ToWpf()),
            _ => () => Activate(frame),
        };

        string Lack(bool isByMode) => isByMode ? $"ResizeMode is {mode}" : "it has no such button";
    }

    private static IntPtr FrameOf(DependencyObject window) => Win32Frames.RootOf(Surfaces.HandleOf(window));

    private static Point OriginOf(DependencyObject window) => User32.ClientOrigin(Surfaces.HandleOf(window));

    private static ProbeException Refusal(string why) => new(ErrorCode.UnsupportedAction, why);

    /// <summary>Windows does not let a Yes or No box close. Wine would give the app an answer that it lacks.</summary>
    private static bool NeedsAnAnswer(IntPtr frame)
    {
        const int Cancel = 2, Abort = 3, Yes = 6;
        var buttons = Win32Windows.ChildrenOf(frame).Where(Win32Windows.IsWindowVisible)
            .Select(Win32Windows.GetDlgCtrlID).ToList();
        return Win32Windows.ClassOf(frame) == "#32770"
            && (buttons.Contains(Yes) || buttons.Contains(Abort)) && !buttons.Contains(Cancel);
    }

    private static void Command(IntPtr frame, int command) =>
        Win32Frames.Send(frame, Win32Frames.SystemCommand, command);

    private static void Activate(IntPtr frame)
    {
        if (Win32Frames.IsIconic(frame))
            Command(frame, Restore);
        Win32Frames.SetForegroundWindow(frame);
        Win32Frames.SetActiveWindow(frame);
    }

    /// <summary>Apps save a window's place when a move ends. WM_MOVING is left out, since it starts docking.</summary>
    private static void Move(IntPtr frame, Point corner)
    {
        if (Win32Frames.IsZoomed(frame))
            Command(frame, Restore);
        Win32Frames.Send(frame, Win32Frames.EnterSizeMove);
        Win32Frames.Move(frame, corner);
        Win32Frames.Send(frame, Win32Frames.ExitSizeMove);
    }
}
