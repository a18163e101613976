using Xamine.Probe.Adapters;
using Xamine.Probe.Input;

namespace Xamine.Probe.Proxies;

/// <summary>Passes every call on to the framework's own input. A subclass takes those that concern it.</summary>
public abstract class InputDecorator<T>(IInputDriver<T> driver, IInputWatcher<T> watcher)
    : IInputDriver<T>, IInputWatcher<T>
    where T : class
{
    public virtual T? Focused => driver.Focused;

    public T? CapturedBy => driver.CapturedBy;

    public virtual bool IsEnabled(T element) => driver.IsEnabled(element);

    public bool IsUnderPointer(T element) => driver.IsUnderPointer(element);

    public virtual T? BlockingDialog(T window) => driver.BlockingDialog(window);

    public virtual T ClickPart(T element) => driver.ClickPart(element);

    public IEnumerable<Point> OutlinePoints(T window, T element) => driver.OutlinePoints(window, element);

    public virtual int SelectionLength(T element) => driver.SelectionLength(element);

    public int ZIndexOf(T element) => driver.ZIndexOf(element);

    public virtual T? HitTest(T window, Point point) => driver.HitTest(window, point);

    public virtual Action? Perform(T window, T element, IStep request) => driver.Perform(window, element, request);

    public virtual Task NextFrame(T window) => driver.NextFrame(window);

    public virtual IDisposable? Watch(T target, ReceiptLog<T> log) => watcher.Watch(target, log);

    public bool HasPressHandler(T element) => watcher.HasPressHandler(element);

    public virtual bool? IsPressed(T element) => watcher.IsPressed(element);
}
