using Avalonia.Input;
using Avalonia.Input.Raw;
using Avalonia.Threading;
using RawEvent = Avalonia.Input.Raw.RawPointerEventType;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Sends events through the platform's input callback, without moving the real mouse or keyboard.</summary>
internal sealed class RawInput(Surfaces surfaces, DragAndDrop drags)
{
    private static readonly (Key Key, RawInputModifiers Flag)[] ModifierKeys =
    [
        (Key.LeftCtrl, RawInputModifiers.Control), (Key.LeftAlt, RawInputModifiers.Alt),
        (Key.LeftShift, RawInputModifiers.Shift), (Key.LWin, RawInputModifiers.Meta),
    ];

    private Pointer? _pointer;
    private WeakReference<TopLevel>? _hovered;
    private RawInputModifiers _heldKeys;
    private RawInputModifiers _heldButtons;

    /// <summary>While a button is down, the platform sends every event to the layer in which it went down.</summary>
    private Target? _grab;
    private WindowDrag? _windowDrag;

    public bool IsButtonDown => _grab is not null;

    public static StyledElement? Focused => Keyboard?.FocusedElement as StyledElement;

    public StyledElement? CapturedBy => _pointer?.Captured as StyledElement;

    private static KeyboardDevice? Keyboard => AvaloniaLocator.Current.GetService<IKeyboardDevice>() as KeyboardDevice;

    private static ulong Now => (ulong)Environment.TickCount64;

    public static void ClearFocus() =>
        Keyboard?.SetFocusedElement(null, NavigationMethod.Unspecified, KeyModifiers.None);

    /// <summary>The topmost layer at a point of the window, and the point in that layer.</summary>
    public (TopLevel Layer, Point Position) LayerAt(Window window, Point point) => surfaces.LayersOf(window)
        .Select(layer => (Layer: layer, Position: point - Surfaces.OriginOf(layer)))
        .Last(each => each.Layer == window
            || (each.Layer.IsHitTestVisible && new Rect(each.Layer.ClientSize).Contains(each.Position)));

    public Action Hover(Window window, Point point)
    {
        var target = Aim(window, point);
        return () => MoveTo(target, _heldKeys);
    }

    /// <summary>The destination is the window that a drag is meant for.</summary>
    public Action Pointer(Window window, Window destination, PointerStep step)
    {
        var (down, up, button) = EventsOf(step.Button);
        var at = step.ScreenPoint?.ToAvalonia() ?? default;
        var before = _heldKeys | _heldButtons | ToRaw(step.Modifiers);
        var grab = _grab ?? Aim(window, WindowFrames.FromScreen(window, at));
        var place = new Place(grab, [destination, window], at, before);
        if (step.Phase == PointerPhase.Move)
            return () => Follow(place);
        if (step.Phase == PointerPhase.Down)
        {
            (_heldButtons, _grab) = (_heldButtons | button, grab);
            return () =>
            {
                Follow(place);
                drags.TakeOver();
                _windowDrag ??= new WindowDrag(window, at);
                TargetAt(place).Send(down, before | button);
                _windowDrag?.NoticeRequest(surfaces.Windows(), at);
            };
        }
        _heldButtons &= ~button;
        _grab = _heldButtons == 0 ? null : grab;
        return () =>
        {
            var hasReturned = false;
            try
            {
                Release(place, step.Phase == PointerPhase.Cancel, up, before & ~button);
                hasReturned = true;
            }
            finally
            {
                // The exception is the app's, but the drag would go on with no button down.
                if (!hasReturned && drags.IsRunning)
                {
                    drags.NoteException();
                    CancelDrag();
                }
            }
        };
    }

    public Action Click(Window window, ClickStep click)
    {
        var target = Aim(window, click.Point.ToAvalonia());
        var keys = ToRaw(click.Modifiers) | _heldKeys;
        var (down, up, held) = EventsOf(click.Button);
        return () =>
        {
            MoveTo(target, keys);
            for (var i = 0; i < click.Count && Surfaces.BlockingDialog(window) is null; i++)
            {
                try
                {
                    drags.TakeOver();
                    target.Send(down, keys | held);
                }
                finally
                {
                    EndPress(() => target.Send(up, keys));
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
            MoveTo(target, _heldKeys);
            Send(
                target.Layer,
                new RawMouseWheelEventArgs(target.Mouse, Now, target.Root, target.Position, delta, _heldKeys));
        };
    }

    public static Action Type(Window window, string text)
    {
        var (keyboard, root) = KeyboardOf(window);
        return () => Send(window, new RawTextInputEventArgs(keyboard, Now, root, text));
    }

    public Action? Press(Window window, KeyStep step)
    {
        if (!Enum.TryParse<Key>(step.Key, out var key))
            throw new ProbeException(ErrorCode.InvalidArgument, $"Avalonia has no key {step.Key}");
        var asked = ToRaw(step.Modifiers);
        var own = Array.Find(ModifierKeys, modifier => modifier.Key == key).Flag;
        var held = _heldKeys;
        var modifierKeys = ModifierKeys
            .Where(modifier => asked.HasFlag(modifier.Flag))
            .Where(modifier => step.Phase != KeyPhase.Press || !held.HasFlag(modifier.Flag))
            .ToList();
        _heldKeys = step.Phase switch
        {
            KeyPhase.Down => held | asked | own,
            KeyPhase.Up => held & ~(asked | own),
            _ => held,
        };
        if (window.PlatformImpl is null)
            return null;
        var (keyboard, root) = KeyboardOf(window);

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
            if (step.Phase != KeyPhase.Up)
            {
                foreach (var modifier in modifierKeys)
                {
                    held |= modifier.Flag;
                    SendKey(RawKeyEventType.KeyDown, modifier.Key, null);
                }
                if (!SendKey(RawKeyEventType.KeyDown, key, symbol) && step.Text is { } text)
                    Send(window, new RawTextInputEventArgs(keyboard, Now, root, text));
            }
            if (step.Phase == KeyPhase.Down)
                return;
            held &= ~own;
            SendKey(RawKeyEventType.KeyUp, key, symbol);
            foreach (var modifier in Enumerable.Reverse(modifierKeys))
            {
                held &= ~modifier.Flag;
                SendKey(RawKeyEventType.KeyUp, modifier.Key, null);
            }
        };
    }

    private static (RawEvent Down, RawEvent Up, RawInputModifiers Flag) EventsOf(PointerButton button) => button switch
    {
        PointerButton.Right => (RawEvent.RightButtonDown, RawEvent.RightButtonUp, RawInputModifiers.RightMouseButton),
        PointerButton.Middle =>
            (RawEvent.MiddleButtonDown, RawEvent.MiddleButtonUp, RawInputModifiers.MiddleMouseButton),
        _ => (RawEvent.LeftButtonDown, RawEvent.LeftButtonUp, RawInputModifiers.LeftMouseButton),
    };

    private static (KeyboardDevice, IInputRoot) KeyboardOf(Window window) =>
        (Keyboard ?? throw Unavailable(), RootOf(window));

    private static Pointer NewPointer() => new(Avalonia.Input.Pointer.GetNextFreeId(), PointerType.Mouse, true);

    private static IInputRoot RootOf(TopLevel layer) => Internals.InputRoot(layer) ?? throw Unavailable();

    private static ProbeException Unavailable() =>
        new(ErrorCode.UnsupportedAction, "this Avalonia version or platform takes no raw input");

    private static Target On(Target grab, TopLevel layer, Point onScreen) => new(
        grab.Mouse, layer, layer == grab.Layer ? grab.Root : RootOf(layer), WindowFrames.FromScreen(layer, onScreen));

    private static void Send(TopLevel layer, RawInputEventArgs args) => layer.PlatformImpl?.Input?.Invoke(args);

    private static RawInputModifiers ToRaw(Modifiers modifiers) =>
        (modifiers.Control ? RawInputModifiers.Control : 0) | (modifiers.Shift ? RawInputModifiers.Shift : 0)
        | (modifiers.Alt ? RawInputModifiers.Alt : 0) | (modifiers.Meta ? RawInputModifiers.Meta : 0);

    private void Follow(Place place)
    {
        // The app may have asked between two steps.
        _windowDrag?.NoticeRequest(surfaces.Windows(), place.OnScreen);
        if (_windowDrag?.Window is null)
        {
            MoveTo(TargetAt(place), place.Keys);
            _windowDrag?.NoticeRequest(surfaces.Windows(), place.OnScreen);
        }
        if (_windowDrag?.Window is { } moving)
        {
            _windowDrag.MoveTo(place.OnScreen);
            drags.Log?.NoteWindowMove(moving);
        }
    }

    private void Release(Place place, bool isCancel, RawEvent up, RawInputModifiers keys)
    {
        var windowDrag = _windowDrag;
        try
        {
            if (isCancel)
                windowDrag?.MoveTo(windowDrag.Start);
            else
                Follow(place);
            // Avalonia answers the first move at a new element with DragEnter, and only the next with DragOver.
            for (var repeat = 0; repeat < 2 && drags.IsRunning && !isCancel; repeat++)
                Follow(place);
        }
        finally
        {
            if (_heldButtons == 0)
            {
                drags.HandBack();
                _windowDrag = null;
                windowDrag?.Dispose();
            }
        }

        var target = TargetAt(place);
        if (isCancel || target.Layer.PlatformImpl is null)
            _pointer?.Capture(null);
        if (windowDrag?.Window is { PlatformImpl: not null } moved)
        {
            // The app must first hear of the window's last position.
            void Lift() => On(place.Grab, moved, isCancel ? windowDrag.Start : place.OnScreen).Send(up, keys);
            Dispatcher.UIThread.Post(Lift, DispatcherPriority.Input);
        }
        else if (drags.IsRunning && (isCancel || !drags.MayDrop()))
        {
            CancelDrag();
        }
        else
        {
            target.Send(up, keys);
        }
    }

    /// <summary>The drag takes this key, so the app does not see it.</summary>
    private void CancelDrag()
    {
        if (surfaces.Windows().Find(window => window.PlatformImpl is not null) is not { } open)
            return;
        var (keyboard, root) = KeyboardOf(open);
        Send(open, new RawKeyEventArgs(
            keyboard, Now, root, RawKeyEventType.KeyDown, Key.Escape, _heldKeys, PhysicalKey.Escape, null));
    }

    /// <summary>Dragged data goes to the window under the pointer, and any other event to the pressed layer.</summary>
    private Target TargetAt(Place place)
    {
        var (grab, likely, at, _) = place;
        bool IsUnder(Window window) =>
            window is { IsVisible: true, PlatformImpl: not null, WindowState: not WindowState.Minimized }
            && Surfaces.BlockingDialog(window) is null
            && new Rect(window.ClientSize).Contains(WindowFrames.FromScreen(window, at));
        if (!drags.IsRunning)
            return On(grab, grab.Layer, at);
        var windows = likely.Concat(Enumerable.Reverse(surfaces.Windows())).ToList();
        return windows.Find(IsUnder) is { } under
            ? On(grab, LayerAt(under, WindowFrames.FromScreen(under, at)).Layer, at)
            : On(grab, windows.Find(window => window.PlatformImpl is not null) ?? grab.Layer, at);
    }

    private void EndPress(Action release)
    {
        if (_heldButtons == 0)
            drags.HandBack();
        release();
    }

    // Each call makes a new device, so that two quick click commands are not one double click.
    private Target Aim(Window window, Point point)
    {
        var (layer, position) = LayerAt(window, point);
        // A click whose handler is still running a dialog has not released its capture.
        _pointer = _pointer is { Captured: null } ? _pointer : NewPointer();
        return new Target(new MouseDevice(_pointer), layer, RootOf(layer), position);
    }

    private void MoveTo(Target target, RawInputModifiers keys)
    {
        if (_hovered?.TryGetTarget(out var left) == true && left != target.Layer
            && Internals.InputRoot(left) is { } root)
        {
            var outside = target with { Layer = left, Root = root, Position = new Point(-1, -1) };
            outside.Send(RawEvent.LeaveWindow, keys);
        }
        _hovered = new WeakReference<TopLevel>(target.Layer);
        target.Send(RawEvent.Move, keys);
    }

    /// <summary>Where a pointer step is, with the windows that it is most likely meant for.</summary>
    private sealed record Place(Target Grab, Window[] Windows, Point OnScreen, RawInputModifiers Keys);

    private sealed record Target(MouseDevice Mouse, TopLevel Layer, IInputRoot Root, Point Position)
    {
        public void Send(RawEvent type, RawInputModifiers modifiers) =>
            RawInput.Send(Layer, new RawPointerEventArgs(Mouse, Now, Root, type, Position, modifiers));
    }
}
