using System.Windows.Threading;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Wpf;

internal sealed class DispatcherThread(Dispatcher dispatcher) : UiThread
{
    public Dispatcher Dispatcher => dispatcher;

    public override bool HasEnded => dispatcher.HasShutdownStarted || !dispatcher.Thread.IsAlive;

    public override Action Post(Action work) => Post(work, DispatcherPriority.Input);

    // ContextIdle is below Background, the priority at which WPF re-evaluates commands.
    public override Action PostWhenIdle(Action work) => Post(work, DispatcherPriority.ContextIdle);

    // InvokeAsync would keep a handler's exception in a task and hide it from the app.
    private Action Post(Action work, DispatcherPriority priority)
    {
        var operation = dispatcher.BeginInvoke(priority, work);
        return () => operation.Abort();
    }
}
