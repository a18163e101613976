using System.Windows.Input;
using System.Windows.Interop;
using System.Windows.Threading;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf;

/// <summary>Sends events as the window procedure does, without moving the real mouse or keyboard.</summary>
internal sealed class RawInput(IElementTree<DependencyObject> tree)
{
    // Bits of WPF's RawMouseActions. Each button's release is the bit after its press.
    private const int Activate = 0x2;
    private const int Deactivate = 0x4;
    private const int Move = 0x10;
    private const int LeftPress = 0x40;
    private const int RightPress = 0x100;
    private const int MiddlePress = 0x400;
    private const int Turn = 0x10000;

    private const int HitTest = 0x84;
    private const int TitleBar = 2;
    private const int TitleBarPress = 0xA1;

    private MouseGrab? _grab;

    /// <summary>The window that got the last move.</summary>
    private WeakReference<Visual>? _under;

    public bool IsButtonDown => _grab is not null;

    /// <summary>The topmost layer at a point of the window. A tooltip lets the pointer through.</summary>
    public Visual LayerAt(Visual window, Point point) => Surfaces.LayersOf(window, tree).Last(layer => layer == window
        || (layer is not FrameworkElement { Parent: Popup { Child: ToolTip } }
            && Surfaces.BoundsOf(layer, window).Contains(point)));

    public Action Hover(Visual window, Point point) => () => Send(window, point, 0);

    public Action Wheel(Visual window, WheelStep wheel) => wheel.Notches.X != 0
        ? throw new ProbeException(ErrorCode.UnsupportedAction, "WPF has no sideways wheel; scroll --by does it")
        : () => Send(window, wheel.Point.ToWpf(), Turn, (int)(wheel.Notches.Y * -120));

    public Action Click(Visual window, ClickStep click)
    {
        var point = click.Point.ToWpf();
        var press = PressOf(click.Button);
        var button = KeyOf(click.Button);
        return () => WithModifiers(click.Modifiers, held =>
        {
            Internals.ForgetLastClick();
            for (var i = 0; i < click.Count && Surfaces.BlockingDialog(window) is null; i++)
            {
                Send(window, point, 0);
                User32.SetPressed([.. held, button]);
                try
                {
                    PressBriefly(window, point, press);
                }
                finally
                {
                    Send(window, point, 0);
                    User32.SetPressed(held);
                    Send(window, point, press << 1, isRelease: true);
                }
            }
        });
    }

    /// <summary>The destination is the window that a drag is meant for.</summary>
    public Action Pointer(Visual window, DependencyObject destination, PointerStep step) => () =>
    {
        var at = step.ScreenPoint?.ToWpf() ?? default;
        void Do(Action<int[]> part) => WithModifiers(step.Modifiers, part);
        void Lift() => Do(held => Release(window, at, step, held));
        void Follow() => Do(held => MoveTo(window, destination, at, held));
        switch (step.Phase)
        {
            case PointerPhase.Move:
                Follow();
                break;
            case PointerPhase.Down:
                Follow();
                Do(held => PressDown(window, at, step.Button, held));
                break;
            case PointerPhase.Cancel:
                Lift();
                break;
            default:
                // The last move may start a drag, which then does not return until the button has come up.
                var release = Dispatcher.CurrentDispatcher.BeginInvoke(DispatcherPriority.Send, new Action(Lift));
                Follow();
                if (release.Abort())
                    Lift();
                break;
        }
    };

    /// <summary>Returns null unless the step is the Escape key, and a drag has the pointer.</summary>
    public Action? Escape(KeyStep step) =>
        step is { Key: nameof(Key.Escape), Phase: KeyPhase.Press } && _grab?.Loop is { } loop ? loop.Cancel : null;

    /// <summary>Takes the mouse out of the thread's windows.</summary>
    public static void Leave()
    {
        if (Mouse.PrimaryDevice.ActiveSource is { } active)
            Internals.SendMouse(active, Deactivate, default, 0);
    }

    public static void Type(string text) => TextCompositionManager.StartComposition(
        new TextComposition(InputManager.Current, Keyboard.FocusedElement, text));

    public static Action Press(PresentationSource? source, KeyStep step)
    {
        if (!Enum.TryParse<Key>(step.Key, out var key))
            throw new ProbeException(ErrorCode.InvalidArgument, $"WPF has no key {step.Key}");
        var code = KeyInterop.VirtualKeyFromKey(key);
        var isSystem = (step.Modifiers.Alt && !step.Modifiers.Control) || key is Key.LeftAlt or Key.F10;
        bool SendKey(int which, bool isDown) =>
            source is { IsDisposed: false }
            && InputManager.Current.ProcessInput(Internals.KeyReport(source, which, isDown, isSystem));

        return () => WithModifiers(step.Modifiers, held =>
        {
            var modifiers = held.Where(pressed => pressed >= 0x5B).ToList();
            if (step.Phase != KeyPhase.Press)
            {
                // The left and right Shift, Ctrl and Alt keys each also press the code that stands for both.
                int[] shared = code is >= 0xA0 and <= 0xA5 ? [0x10 + ((code - 0xA0) / 2)] : [];
                Hold([.. held, code, .. shared], step.Phase == KeyPhase.Down);
            }
            if (step.Phase != KeyPhase.Up)
            {
                modifiers.ForEach(modifier => SendKey(modifier, true));
                User32.SetPressed([.. held, code]);
                if (!SendKey(code, true))
                {
                    if (step.Text is { } text)
                        Type(text);
                    else if (isSystem && step.Key.Length == 1)
                        AccessKeyManager.ProcessKey(source, step.Key, isMultiple: false);
                }
            }

            if (step.Phase == KeyPhase.Down)
                return;
            User32.SetPressed(held);
            SendKey(code, false);
            User32.SetPressed([]);
            modifiers.ForEach(modifier => SendKey(modifier, false));
        });
    }

    private static int PressOf(PointerButton button) =>
        button switch { PointerButton.Right => RightPress, PointerButton.Middle => MiddlePress, _ => LeftPress };

    private static int KeyOf(PointerButton button) =>
        button switch { PointerButton.Right => 2, PointerButton.Middle => 4, _ => 1 };

    private static int OleKeys(int[] held) => (int)held.Concat(User32.Held ?? []).Aggregate(
        DragDropKeyStates.None,
        (keys, key) => keys | key switch
        {
            1 => DragDropKeyStates.LeftMouseButton,
            2 => DragDropKeyStates.RightMouseButton,
            4 => DragDropKeyStates.MiddleMouseButton,
            0x10 => DragDropKeyStates.ShiftKey,
            0x11 => DragDropKeyStates.ControlKey,
            0x12 => DragDropKeyStates.AltKey,
            _ => DragDropKeyStates.None,
        });

    private static bool Contains(Visual window, Point onScreen) =>
        new Rect(Surfaces.ClientSize(window)).Contains(WindowFrames.FromScreen(window, onScreen));

    private static void Hold(int[] keys, bool isDown) =>
        User32.Held = [.. isDown ? (User32.Held ?? []).Union(keys) : (User32.Held ?? []).Except(keys)];

    /// <summary>WPF asks the thread's key state for buttons and modifiers, whatever an event says.</summary>
    public static void WithModifiers(Modifiers modifiers, Action<int[]> send)
    {
        int[] held =
        [
            .. modifiers.Shift ? [0x10, 0xA0] : Array.Empty<int>(),
            .. modifiers.Control ? [0x11, 0xA2] : Array.Empty<int>(),
            .. modifiers.Alt ? [0x12, 0xA4] : Array.Empty<int>(),
            .. modifiers.Meta ? [0x5B] : Array.Empty<int>(),
        ];
        // A handler that shows a dialog does not return, and the keys must not stay down meanwhile.
        var release =
            Dispatcher.CurrentDispatcher.BeginInvoke(DispatcherPriority.Send, new Action(() => User32.SetPressed([])));
        try
        {
            User32.SetPressed(held);
            send(held);
        }
        finally
        {
            release.Abort();
            User32.SetPressed([]);
        }
    }

    private void PressBriefly(Visual window, Point point, int press)
    {
        using var grab = new MouseGrab(Surfaces.HandleOf(window), default, isClick: true);
        // A handler that shows a dialog does not return, and the real mouse must work meanwhile.
        var release = Dispatcher.CurrentDispatcher.BeginInvoke(DispatcherPriority.Send, new Action(grab.Dispose));
        Send(window, point, press);
        release.Abort();
    }

    private void MoveTo(Visual window, DependencyObject destination, Point at, int[] held)
    {
        var other = destination.CheckAccess() && tree.IsOpenWindow(destination) ? destination as Visual : null;
        if (_grab is { } grab)
        {
            grab.Position = at;
            grab.Keys = OleKeys(held);
            grab.Destination = other is not null
                ? Surfaces.HandleOf(LayerAt(other, WindowFrames.FromScreen(other, at)))
                : PresentationSource.CurrentSources.OfType<HwndSource>()
                    .FirstOrDefault(source => source.RootVisual == destination)?.Handle ?? IntPtr.Zero;
            grab.FilterAllWindows();
        }
        if (_grab?.Loop is { } loop)
        {
            loop.Move();
            return;
        }
        // The source sees the first moves even where it covers the destination, or it would never start its drag.
        var under = other is not null && !Contains(window, at) && Contains(other, at) ? other : window;
        _under = new WeakReference<Visual>(under);
        Send(under, WindowFrames.FromScreen(under, at), 0);
    }

    private void PressDown(Visual window, Point at, PointerButton button, int[] held)
    {
        var point = WindowFrames.FromScreen(window, at);
        var layer = LayerAt(window, point);
        var handle = Surfaces.HandleOf(layer);
        Hold([KeyOf(button)], true);
        User32.SetPressed(held);
        _grab ??= new MouseGrab(Win32Frames.RootOf(handle), at, isClick: false);
        _grab.Keys = OleKeys(held);
        Internals.ForgetLastClick();
        // A window that draws its own title bar tells the system so, and WPF never sees a press there.
        if (button == PointerButton.Left && Win32Frames.Send(handle, HitTest, 0, at) == (IntPtr)TitleBar)
        {
            MouseGrab.Log?.Deliver(InputEvent.Press, Mouse.DirectlyOver as DependencyObject ?? window);
            Win32Frames.Send(handle, TitleBarPress, TitleBar, at);
        }
        else
        {
            Send(window, point, PressOf(button));
        }
    }

    private void Release(Visual window, Point at, PointerStep step, int[] held)
    {
        var grab = _grab;
        var loop = grab?.Loop;
        var isCancel = step.Phase == PointerPhase.Cancel;
        if (isCancel && loop is null)
            Mouse.Capture(null);
        Hold([KeyOf(step.Button)], false);
        User32.SetPressed(held);
        var isLast = User32.Held?.Any(key => key <= KeyOf(PointerButton.Middle)) != true;
        _grab = isLast ? null : grab;
        // A handler that shows a dialog does not return, and the real mouse must work meanwhile.
        var letGo = new Action(() => (isLast ? grab : null)?.Dispose());
        Dispatcher.CurrentDispatcher.BeginInvoke(DispatcherPriority.Input, letGo);
        try
        {
            var under = _under?.TryGetTarget(out var last) == true && tree.IsOpenWindow(last) ? last : window;
            Internals.ForgetLastClick();
            if (loop is null)
                Send(under, WindowFrames.FromScreen(under, at), PressOf(step.Button) << 1, isRelease: true);
            else if (isCancel)
                loop.Cancel();
            else
                loop.Release();
        }
        finally
        {
            letGo();
        }
    }

    /// <summary>Sends to the window that has the capture, or else to the one under the pointer.</summary>
    private void Send(Visual window, Point point, int actions, int wheel = 0, bool isRelease = false)
    {
        var captured = Mouse.Captured as DependencyObject;
        var source = (captured is null ? null : PresentationSource.FromDependencyObject(captured))
            ?? PresentationSource.FromVisual(LayerAt(window, point));
        if (source?.RootVisual is not { } layer || Surfaces.HandleOf(window) == IntPtr.Zero)
            return;
        // Between real events there is time for layout, and a text block hit-tests its links only when it is laid out.
        (layer as UIElement)?.UpdateLayout();
        var at = source.CompositionTarget.TransformToDevice.Transform(point - Surfaces.OriginOf(layer, window));
        if (Mouse.PrimaryDevice.ActiveSource != source)
            Internals.SendMouse(source, Activate, at, 0);
        // WPF hit-tests a mouse that stands still against the screen, where the point may be covered or missing.
        var isOverOther = Mouse.DirectlyOver is not DependencyObject over || tree.WindowOf(over) != window;
        if (isOverOther && !isRelease && captured is null)
            Internals.SendMouse(source, Move, at + new Vector(1, 0), 0);
        Internals.SendMouse(source, (isRelease ? 0 : Move) | actions, at, wheel);
    }
}
