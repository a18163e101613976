using Xamine.Probe.Adapters;
using Xamine.Probe.Input;

namespace Xamine.Probe.Proxies;

/// <summary>Gives tray icons and system menus their input. They have no place that a pointer could go to.</summary>
public sealed class SystemMenuInput<T>(IInputDriver<T> driver, IInputWatcher<T> watcher)
    : InputDecorator<T>(driver, watcher)
    where T : class
{
    public override bool IsEnabled(T element) => MenuOf(element)?.IsEnabled ?? base.IsEnabled(element);

    public override T? BlockingDialog(T window) => MenuOf(window) is null ? base.BlockingDialog(window) : null;

    public override T? HitTest(T window, Point point) => MenuOf(window) is null ? base.HitTest(window, point) : null;

    public override Action? Perform(T window, T element, IStep request) =>
        MenuOf(element) is { } menu ? menu.Perform(request) : base.Perform(window, element, request);

    /// <summary>The app is called directly, so there are no events that could go astray.</summary>
    public override IDisposable? Watch(T target, ReceiptLog<T> log) =>
        MenuOf(target) is null ? base.Watch(target, log) : null;

    private static SystemMenu<T>? MenuOf(T element) => (element as IProxyElement<T>)?.Proxy as SystemMenu<T>;
}
