using System.Windows.Documents;
using System.Windows.Input;
using Xamine.Probe.Input;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf;

internal sealed class InputWatcher(IElementTree<DependencyObject> tree) : IInputWatcher<DependencyObject>
{
    private static readonly RoutedEvent[] PressEvents =
    [
        Mouse.MouseDownEvent, Mouse.PreviewMouseDownEvent,
        UIElement.MouseLeftButtonDownEvent, UIElement.PreviewMouseLeftButtonDownEvent,
    ];

    private static readonly AppHandlers Presses = new(
        Roles.IsFrameworkType,
        "OnMouseDown", "OnPreviewMouseDown", "OnMouseLeftButtonDown", "OnPreviewMouseLeftButtonDown");

    private static readonly AppHandlers Clicks = new(Roles.IsFrameworkType, "OnClick", "OnMouseLeftButtonUp");

    public IDisposable? Watch(DependencyObject target, ReceiptLog<DependencyObject> log)
    {
        if (target is NativeElement)
            return null;
        var hooks = new Cleanup();
        void OnRaising(object sender, NotifyInputEventArgs e)
        {
            var input = e.StagingItem.Input;
            if (KindOf(input.RoutedEvent) is { } kind && (input.Source ?? input.Device?.Target) is DependencyObject to)
                log.Deliver(kind, to);
        }
        void OnRaised(object sender, NotifyInputEventArgs e)
        {
            if (e.StagingItem.Input.RoutedEvent == Mouse.MouseDownEvent)
                log.EndPress();
        }
        void OnPasting(DependencyObject field)
        {
            if (target.CheckAccess())
                log.NotePaste(field);
        }
        var manager = InputManager.Current;
        manager.PreNotifyInput += OnRaising;
        manager.PostNotifyInput += OnRaised;
        MouseGrab.Log = log;
        ClassEvents.Pasting += OnPasting;
        hooks.Add(() =>
        {
            manager.PreNotifyInput -= OnRaising;
            manager.PostNotifyInput -= OnRaised;
            ClassEvents.Pasting -= OnPasting;
            if (MouseGrab.Log == log)
                MouseGrab.Log = null;
        });
        foreach (var ancestor in tree.SelfAndAncestors(target).Skip(1).OfType<UIElement>())
        {
            var onTunnel = new MouseButtonEventHandler((_, e) =>
            {
                if (e.Handled)
                    log.Intercept(ancestor);
            });
            ancestor.AddHandler(Mouse.PreviewMouseDownEvent, onTunnel, handledEventsToo: true);
            hooks.Add(() => ancestor.RemoveHandler(Mouse.PreviewMouseDownEvent, onTunnel));
        }
        if (ClickEventOf(target) is { } click)
            WatchClick(target, click, log, hooks);
        return hooks;
    }

    public bool HasPressHandler(DependencyObject element) =>
        Presses.IsOverriddenBy(element.GetType())
        || Internals.InputBindingsOf(element).OfType<MouseBinding>().Any()
        || PressEvents.SelectMany(raised => Internals.Handlers(element, raised)).Any(Presses.IsApps);

    public bool? IsPressed(DependencyObject element) =>
        ClickEventOf(element) is null
            ? null
            : element is ButtonBase { IsPressed: true, ClickMode: not ClickMode.Hover }
                && !Clicks.IsOverriddenBy(element.GetType());

    private static InputEvent? KindOf(RoutedEvent? raised) =>
        raised == Mouse.PreviewMouseMoveEvent ? InputEvent.Move
        : raised == Mouse.PreviewMouseDownEvent ? InputEvent.Press
        : raised == Keyboard.PreviewKeyDownEvent ? InputEvent.Key
        : raised == TextCompositionManager.PreviewTextInputEvent ? InputEvent.Text
        : null;

    private static RoutedEvent? ClickEventOf(DependencyObject element) => element switch
    {
        ButtonBase => ButtonBase.ClickEvent,
        MenuItem => MenuItem.ClickEvent,
        Hyperlink => Hyperlink.ClickEvent,
        _ => null,
    };

    private static void WatchClick(
        DependencyObject target, RoutedEvent click, ReceiptLog<DependencyObject> log, Cleanup hooks)
    {
        void OnClicked(DependencyObject source)
        {
            if (source == target)
                log.BeginClick();
        }
        var afterHandlers = new RoutedEventHandler((_, e) =>
        {
            if (e.OriginalSource != target || target is not ICommandSource { Command: { } command } owner)
                return;
            log.EndClick(() => command is RoutedCommand routed
                ? routed.CanExecute(owner.CommandParameter, owner.CommandTarget ?? (IInputElement)target)
                : command.CanExecute(owner.CommandParameter));
        });
        ClassEvents.Clicked += OnClicked;
        ((IInputElement)target).AddHandler(click, afterHandlers);
        hooks.Add(() =>
        {
            ClassEvents.Clicked -= OnClicked;
            ((IInputElement)target).RemoveHandler(click, afterHandlers);
        });
    }
}
