using System.Windows.Input;
using System.Windows.Threading;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf;

/// <summary>Sends events as the window procedure does, without moving the real mouse or keyboard.</summary>
internal sealed class RawInput(IElementTree<DependencyObject> tree)
{
    // Bits of WPF's RawMouseActions. Each button's release is the bit after its press.
    private const int Activate = 0x2;
    private const int Move = 0x10;
    private const int LeftPress = 0x40;
    private const int RightPress = 0x100;
    private const int MiddlePress = 0x400;
    private const int Turn = 0x10000;

    private MouseGrab? _grab;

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
                    Send(window, point, press);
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

    public Action Pointer(Visual window, PointerStep step) => () => WithModifiers(step.Modifiers, held =>
    {
        var point = step.Point?.ToWpf() ?? default;
        if (step.Phase == PointerPhase.Cancel)
            Mouse.Capture(null);
        else
            Send(window, point, 0);
        if (step.Phase == PointerPhase.Move)
            return;
        var isDown = step.Phase == PointerPhase.Down;
        Hold([KeyOf(step.Button)], isDown);
        User32.SetPressed(held);
        _grab?.Dispose();
        _grab = User32.Held?.Any(key => key <= KeyOf(PointerButton.Middle)) == true ? new MouseGrab(window) : null;
        Internals.ForgetLastClick();
        Send(window, point, PressOf(step.Button) << (isDown ? 0 : 1), isRelease: !isDown);
    });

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

    private static void Hold(int[] keys, bool isDown) =>
        User32.Held = [.. isDown ? (User32.Held ?? []).Union(keys) : (User32.Held ?? []).Except(keys)];

    /// <summary>WPF asks the thread's key state for buttons and modifiers, whatever an event says.</summary>
    private static void WithModifiers(Modifiers modifiers, Action<int[]> send)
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

    /// <summary>Sends to the window that has the capture, or else to the one under the pointer.</summary>
    private void Send(Visual window, Point point, int actions, int wheel = 0, bool isRelease = false)
    {
        var captured = Mouse.Captured as DependencyObject;
        var source = (captured is null ? null : PresentationSource.FromDependencyObject(captured))
            ?? PresentationSource.FromVisual(LayerAt(window, point));
        if (source?.RootVisual is not { } layer || PresentationSource.FromVisual(window) is null)
            return;
        // Between real events there is time for layout, and a text block hit-tests its links only when it is laid out.
        (layer as UIElement)?.UpdateLayout();
        var at = source.CompositionTarget.TransformToDevice.Transform(point - Surfaces.OriginOf(layer, window));
        var activates = Mouse.PrimaryDevice.ActiveSource == source ? 0 : Activate;
        Internals.SendMouse(source, activates | (isRelease ? 0 : Move) | actions, at, wheel);
    }
}
