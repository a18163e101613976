using System.Windows.Input;
using System.Windows.Interop;
using Xamine.Probe.Input;
using Xamine.Probe.Proxies;
using Xamine.Probe.Wpf.WinForms;

namespace Xamine.Probe.Wpf.Native;

/// <summary>Takes the input that goes to a child window which WPF does not draw.</summary>
internal sealed class HostedInput(
    IElementTree<DependencyObject> tree, IInputDriver<DependencyObject> driver, IInputWatcher<DependencyObject> watcher)
    : InputDecorator<DependencyObject>(driver, watcher)
{
    /// <summary>The log of the input that the calling thread is taking.</summary>
    [ThreadStatic]
    private static ReceiptLog<DependencyObject>? _log;

    public override DependencyObject? Focused => FocusedControl?.Element ?? base.Focused;

    /// <summary>The element of Windows Forms that has the calling thread's keyboard focus.</summary>
    public static FormsProxy? FocusedControl
    {
        get
        {
            var focus = User32.GetFocus();
            if (focus == IntPtr.Zero || HwndSource.FromHwnd(focus) is not null)
                return null;
            var control = FormsUi.ProxyOf(HostedContent.ElementAround(focus));
            return control?.Handle == focus
                ? control
                : control?.Parts.FirstOrDefault(part => part.Handle == focus) ?? control;
        }
    }

    public override bool IsEnabled(DependencyObject element) => FormsUi.ProxyOf(element)?.IsEnabled
        ?? (base.IsEnabled(element) && !HostedContent.IsInDisabledHost(element));

    public override DependencyObject ClickPart(DependencyObject element) =>
        FormsUi.ProxyOf(element)?.ClickPart.Element ?? base.ClickPart(element);

    public override int SelectionLength(DependencyObject element) =>
        FormsUi.ProxyOf(element)?.SelectionLength ?? base.SelectionLength(element);

    public override DependencyObject? HitTest(DependencyObject window, Wire.Point point) =>
        NativeAt(window, point, out _) ?? base.HitTest(window, point);

    /// <summary>A form has no frames of its own to wait for.</summary>
    public override Task NextFrame(DependencyObject window) =>
        window is ProxyElement && !Surfaces.HostedIn(window).Any() ? Task.CompletedTask : base.NextFrame(window);

    public override bool? IsPressed(DependencyObject element) =>
        FormsUi.ProxyOf(element) is { RaisesClick: true } ? true : base.IsPressed(element);

    public override IDisposable? Watch(DependencyObject target, ReceiptLog<DependencyObject> log)
    {
        var hooks = new Cleanup();
        // WPF raises a control's keys at its host too, which would look as if they had gone astray.
        if (!tree.HasOnlyProxies(target))
        {
            if (base.Watch(target, log) is not { } watch)
                return null;
            hooks.Add(watch);
        }
        _log = log;
        hooks.Add(() => _log = _log == log ? null : _log);
        if (FormsUi.ProxyOf(target) is { RaisesClick: true } button)
            hooks.Add(button.OnClick(log.BeginClick));
        return hooks;
    }

    public override Action? Perform(DependencyObject window, DependencyObject element, IStep request)
    {
        if (request is OperateStep { Operation: Operation.Reveal })
            return Reveal(window, element, request);
        if (!tree.IsOpenWindow(window) || BlockingDialog(window) is not null)
            return base.Perform(window, element, request);
        if (PointOf(request) is { } point && FormsUi.ProxyOf(NativeAt(window, point, out var handle)) is { } hit)
            return Pointer(hit, handle, Surfaces.OnScreen(point.ToWpf(), window), request);
        if (request is TextStep or KeyStep { Phase: not KeyPhase.Up } && Keys(window, request) is { } keys)
            return keys;
        var isOperation = request
            is OperateStep or ScrollToStep or RevealItemStep or SetNumberStep or SetDateStep or ResizeStep;
        if (!isOperation || FormsUi.ProxyOf(element) is not { } proxy)
            return base.Perform(window, element, request);
        proxy.Operate(request);
        return null;
    }

    private static ProbeException Refusal(string why) => new(ErrorCode.UnsupportedAction, why);

    /// <summary>A button that is down keeps the pointer in WPF.</summary>
    private static Wire.Point? PointOf(IStep step) => step switch
    {
        ClickStep click => click.Point,
        HoverStep hover => hover.Point,
        WheelStep wheel => wheel.Point,
        PointerStep { Phase: PointerPhase.Down } press => press.Point,
        _ => null,
    };

    private static Action? Pointer(FormsProxy hit, IntPtr window, Point point, IStep step)
    {
        var log = _log;
        switch (step)
        {
            case HoverStep { IsApproach: true }:
                return null;
            case HoverStep:
                log?.Deliver(InputEvent.Move, hit.Element);
                return () => FormsMouse.Hover(window, point);
            case WheelStep wheel:
                return () => FormsMouse.Wheel(window, point, wheel.Notches);
            case ClickStep when !hit.IsEnabled:
                throw Refusal("the control at that point is disabled");
            case ClickStep { Button: PointerButton.Right } when hit.OpensSystemMenu:
                throw Refusal("it would open the system's own menu, which cannot be read; use its keys");
            case ClickStep click:
                FormsMouse.Uncover(window, point);
                hit.PrepareForClick();
                log?.Deliver(InputEvent.Press, hit.Element);
                return () =>
                {
                    FormsMouse.Click(window, point, click);
                    log?.EndPress();
                };
            default:
                throw Refusal("a control of Windows Forms takes clicks, and no held button or drag");
        }
    }

    /// <summary>Returns null if WPF is to take the step.</summary>
    private Action? Keys(DependencyObject window, IStep step)
    {
        var top = Surfaces.HandleOf(window);
        if (window is ProxyElement && !User32.SelfAndParents(User32.GetFocus()).Contains(top))
            User32.SetFocus(top);
        if (FocusedControl is not { } focused || tree.WindowOf(focused.Element) != window)
        {
            if (step is TextStep or KeyStep { Text: not null } && base.Focused is { } field)
                _log?.Deliver(step is KeyStep ? InputEvent.Key : InputEvent.Text, field);
            // A form gets the shortcuts and the Tab that the WPF content inside it leaves.
            return window is ProxyElement && step is KeyStep { Text: null, Phase: KeyPhase.Press } command
                ? FormsKeyboard.Press(command)
                : null;
        }
        _log?.Deliver(step is KeyStep ? InputEvent.Key : InputEvent.Text, focused.Element);
        return step switch
        {
            TextStep text => () => FormsKeyboard.Type(text.Text),
            KeyStep { Phase: KeyPhase.Press } key => FormsKeyboard.Press(key),
            _ => throw Refusal("a control of Windows Forms takes no held key; use a chord or --modifiers"),
        };
    }

    /// <summary>A request to scroll does not leave its own window, so each host around the element asks too.</summary>
    private Action? Reveal(DependencyObject window, DependencyObject element, IStep request)
    {
        foreach (var each in tree.SelfAndAncestors(element).ToList())
        {
            if (FormsUi.ProxyOf(each) is { } proxy && (each == element || proxy is ControlProxy))
                proxy.Operate(request);
            else if (each == element || each is HwndHost)
                base.Perform(window, each, request);
        }
        return null;
    }

    /// <summary>Returns null where WPF draws. Otherwise it returns a proxy, or the host of a foreign window.</summary>
    private DependencyObject? NativeAt(DependencyObject window, Wire.Point point, out IntPtr handle)
    {
        handle = IntPtr.Zero;
        // A popup that holds the mouse takes a click anywhere else as the sign to close.
        if (window is not Visual top || (Mouse.Captured is not null && Surfaces.OpenPopups().Count > 0))
            return null;
        var layer = Surfaces.TopLayersOf(top, tree).Last(each => each == top
            || (each is not FrameworkElement { Parent: Popup { Child: ToolTip } }
                && Surfaces.BoundsOf(each, top).Contains(point.ToWpf())));
        var onScreen = Surfaces.OnScreen(point.ToWpf(), window);
        handle = User32.InnermostAt(Surfaces.HandleOf(layer), onScreen);
        if (handle == IntPtr.Zero || HwndSource.FromHwnd(handle) is { RootVisual: not null })
            return null;
        var found = handle == Surfaces.HandleOf(layer) ? layer : HostedContent.ElementAround(handle);
        return FormsUi.ProxyOf(found)?.PartAt(handle, onScreen).Element ?? found as HwndHost;
    }
}
