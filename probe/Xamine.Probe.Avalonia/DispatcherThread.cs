using Avalonia.Threading;
using Xamine.Probe.Threading;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class DispatcherThread : UiThread
{
    public override Action Post(Action work) => Post(work, DispatcherPriority.Input);

    public override Action PostWhenIdle(Action work) => Post(work, DispatcherPriority.Background);

    // InvokeAsync would keep a handler's exception in a task and hide it from the app.
    private static Action Post(Action work, DispatcherPriority priority)
    {
        var pending = work;
        Dispatcher.UIThread.Post(() => Interlocked.Exchange(ref pending, null)?.Invoke(), priority);
        return () => pending = null;
    }
}
