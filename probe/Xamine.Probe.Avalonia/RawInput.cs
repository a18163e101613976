using Avalonia.Input;
using Avalonia.Input.Raw;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Feeds events in where the platform does. The real mouse and keyboard are left alone.</summary>
internal sealed class RawInput(Surfaces surfaces)
{
    private Pointer? _pointer;
    private WeakReference<TopLevel>? _hovered;

    public static StyledElement? Focused => Keyboard?.FocusedElement as StyledElement;

    private static KeyboardDevice? Keyboard => AvaloniaLocator.Current.GetService<IKeyboardDevice>() as KeyboardDevice;

    private static ulong Now => (ulong)Environment.TickCount64;

    public static void ClearFocus() => Keyboard?.SetFocusedElement(null, NavigationMethod.Unspecified, KeyModifiers.None);

    /// <summary>The topmost layer at a point of the window, and the point in that layer.</summary>
    public (TopLevel Layer, Point Position) LayerAt(Window window, Point point) => surfaces.LayersOf(window)
        .Select(layer => (Layer: layer, Position: point - Surfaces.OriginOf(layer)))
        .Last(each => each.Layer == window || (each.Layer.IsHitTestVisible && new Rect(each.Layer.ClientSize).Contains(each.Position)));

    public Action Hover(Window window, Point point)
    {
        var target = Aim(window, point);
        return () => MoveTo(target, RawInputModifiers.None);
    }

    public Action Click(Window window, ClickStep click)
    {
        var target = Aim(window, click.Point.ToAvalonia());
        var keys = ToRaw(click.Modifiers);
        var (down, up, held) = click.Button switch
        {
            PointerButton.Right => (RawPointerEventType.RightButtonDown, RawPointerEventType.RightButtonUp, RawInputModifiers.RightMouseButton),
            PointerButton.Middle => (RawPointerEventType.MiddleButtonDown, RawPointerEventType.MiddleButtonUp, RawInputModifiers.MiddleMouseButton),
            _ => (RawPointerEventType.LeftButtonDown, RawPointerEventType.LeftButtonUp, RawInputModifiers.LeftMouseButton),
        };
        return () =>
        {
            MoveTo(target, keys);
            for (var i = 0; i < click.Count && Surfaces.BlockingDialog(window) is null; i++)
            {
                try
                {
                    target.Send(down, keys | held);
                }
                finally
                {
                    target.Send(up, keys);
                }
            }
        };
    }

    public Action Wheel(Window window, WheelStep wheel)
    {
        var target = Aim(window, wheel.Point.ToAvalonia());
        var delta = -(Vector)wheel.Notches.ToAvalonia();
        return () =>
        {
            MoveTo(target, RawInputModifiers.None);
            Send(target.Layer, new RawMouseWheelEventArgs(target.Mouse, Now, target.Root, target.Position, delta, RawInputModifiers.None));
        };
    }

    public static Action Type(Window window, string text)
    {
        var (keyboard, root) = KeyboardOf(window);
        return () => Send(window, new RawTextInputEventArgs(keyboard, Now, root, text));
    }

    public static Action Press(Window window, KeyStep step)
    {
        if (!Enum.TryParse<Key>(step.Key, out var key))
            throw new ProbeException(ErrorCode.InvalidArgument, $"Avalonia has no key {step.Key}");
        var (keyboard, root) = KeyboardOf(window);
        var all = ToRaw(step.Modifiers);
        var modifierKeys = new[]
        {
            (Key: Key.LeftCtrl, Flag: RawInputModifiers.Control), (Key: Key.LeftAlt, Flag: RawInputModifiers.Alt),
            (Key: Key.LeftShift, Flag: RawInputModifiers.Shift), (Key: Key.LWin, Flag: RawInputModifiers.Meta),
        }.Where(modifier => all.HasFlag(modifier.Flag)).ToList();
        var held = RawInputModifiers.None;

        bool SendKey(RawKeyEventType type, Key which, string? symbol)
        {
            var physical = Enum.GetValues<PhysicalKey>().FirstOrDefault(candidate => candidate.ToQwertyKey() == which);
            var args = new RawKeyEventArgs(keyboard, Now, root, type, which, held, physical, symbol);
            Send(window, args);
            return args.Handled;
        }

        // Access keys are matched by symbol, also when Alt keeps the key from typing.
        var symbol = step.Text ?? (step.Key.Length == 1 ? step.Key.ToLowerInvariant() : null);
        return () =>
        {
            foreach (var modifier in modifierKeys)
            {
                held |= modifier.Flag;
                SendKey(RawKeyEventType.KeyDown, modifier.Key, null);
            }
            if (!SendKey(RawKeyEventType.KeyDown, key, symbol) && step.Text is { } text)
                Send(window, new RawTextInputEventArgs(keyboard, Now, root, text));
            SendKey(RawKeyEventType.KeyUp, key, symbol);
            foreach (var modifier in Enumerable.Reverse(modifierKeys))
            {
                held &= ~modifier.Flag;
                SendKey(RawKeyEventType.KeyUp, modifier.Key, null);
            }
        };
    }

    private static (KeyboardDevice, IInputRoot) KeyboardOf(Window window) => (Keyboard ?? throw Unavailable(), RootOf(window));

    private static Pointer NewPointer() => new(Pointer.GetNextFreeId(), PointerType.Mouse, true);

    private static IInputRoot RootOf(TopLevel layer) => Internals.InputRoot(layer) ?? throw Unavailable();

    private static ProbeException Unavailable() => new(ErrorCode.UnsupportedAction, "this Avalonia version or platform takes no raw input");

    private static void Send(TopLevel layer, RawInputEventArgs args) => layer.PlatformImpl?.Input?.Invoke(args);

    private static RawInputModifiers ToRaw(Modifiers modifiers) =>
        (modifiers.Control ? RawInputModifiers.Control : 0) | (modifiers.Shift ? RawInputModifiers.Shift : 0)
        | (modifiers.Alt ? RawInputModifiers.Alt : 0) | (modifiers.Meta ? RawInputModifiers.Meta : 0);

    // A new device each time, so that two quick click commands are not one double click.
    private Target Aim(Window window, Point point)
    {
        var (layer, position) = LayerAt(window, point);
        // A click whose handler is still running a dialog has not released its capture.
        _pointer = _pointer is { Captured: null } ? _pointer : NewPointer();
        return new Target(new MouseDevice(_pointer), layer, RootOf(layer), position);
    }

    private void MoveTo(Target target, RawInputModifiers keys)
    {
        if (_hovered?.TryGetTarget(out var left) == true && left != target.Layer && Internals.InputRoot(left) is { } root)
            (target with { Layer = left, Root = root, Position = new Point(-1, -1) }).Send(RawPointerEventType.LeaveWindow, keys);
        _hovered = new WeakReference<TopLevel>(target.Layer);
        target.Send(RawPointerEventType.Move, keys);
    }

    private sealed record Target(MouseDevice Mouse, TopLevel Layer, IInputRoot Root, Point Position)
    {
        public void Send(RawPointerEventType type, RawInputModifiers modifiers) =>
            RawInput.Send(Layer, new RawPointerEventArgs(Mouse, Now, Root, type, Position, modifiers));
    }
}
