using Avalonia.Input;
using Avalonia.Interactivity;
using Avalonia.Reactive;
using Xamine.Probe.Input;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class InputWatcher(IElementTree<StyledElement> tree, DragAndDrop drags) : IInputWatcher<StyledElement>
{
    private static readonly AppHandlers Presses = new(Roles.IsFrameworkType, "OnPointerPressed");
    private static readonly AppHandlers Clicks = new(Roles.IsFrameworkType, "OnClick", "OnPointerReleased");

    public IDisposable? Watch(StyledElement target, ReceiptLog<StyledElement> log)
    {
        var hooks = new Cleanup();
        void Report(RoutedEvent raised, InputEvent kind) =>
            hooks.Add(OnRaised(raised, source => log.Deliver(kind, source)));
        Report(InputElement.PointerMovedEvent, InputEvent.Move);
        Report(InputElement.PointerPressedEvent, InputEvent.Press);
        Report(InputElement.KeyDownEvent, InputEvent.Key);
        Report(InputElement.TextInputEvent, InputEvent.Text);
        hooks.Add(OnRaised(TextBox.PastingFromClipboardEvent, log.NotePaste));
        hooks.Add(InputElement.PointerPressedEvent.RouteFinished.Subscribe(new AnonymousObserver<RoutedEventArgs>(e =>
        {
            if (e.Route == RoutingStrategies.Bubble)
                log.EndPress();
        })));
        // The handler that was added last tunnels first, so this one sees what the parent has done.
        foreach (var inner in tree.SelfAndAncestors(target).OfType<Interactive>())
        {
            void OnTunnel(object? sender, PointerPressedEventArgs e)
            {
                if (e.Handled && tree.Parent(inner) is { } ancestor)
                    log.Intercept(ancestor);
            }
            hooks.Add(inner.AddDisposableHandler(
                InputElement.PointerPressedEvent, OnTunnel, RoutingStrategies.Tunnel, handledEventsToo: true));
        }
        if (target is Button or MenuItem)
            WatchClick((Control)target, log, hooks);
        drags.Log = log;
        hooks.Add(() => drags.Log = drags.Log == log ? null : drags.Log);
        return hooks;
    }

    public bool HasPressHandler(StyledElement element) =>
        Presses.IsOverriddenBy(element.GetType())
        || Internals.Handlers(element, InputElement.PointerPressedEvent)
            .Concat(Internals.Handlers(element, InputElement.TappedEvent))
            .Any(Presses.IsApps);

    public bool? IsPressed(StyledElement element) => element switch
    {
        Button button => button.IsPressed && !Clicks.IsOverriddenBy(button.GetType()),
        MenuItem => false,
        _ => null,
    };

    /// <summary>The observer is called at each element on the route, and passes each event on once.</summary>
    private static IDisposable OnRaised(RoutedEvent raised, Action<StyledElement> report)
    {
        RoutedEventArgs? last = null;
        return raised.Raised.Subscribe(new AnonymousObserver<(object Sender, RoutedEventArgs Event)>(next =>
        {
            if (next.Event != last && next.Event.Source is StyledElement source)
                report(source);
            last = next.Event;
        }));
    }

    private static void WatchClick(Control target, ReceiptLog<StyledElement> log, Cleanup hooks)
    {
        var click = target is Button ? Button.ClickEvent : MenuItem.ClickEvent;
        hooks.Add(OnRaised(click, source =>
        {
            if (source == target)
                log.BeginClick();
        }));
        hooks.Add(target.AddDisposableHandler(click, (_, e) =>
        {
            if (e.Source == target && target is ICommandSource { Command: { } command } owner)
                log.EndClick(() => command.CanExecute(owner.CommandParameter));
        }));
    }
}
