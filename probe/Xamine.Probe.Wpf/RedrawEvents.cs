using System.Windows.Threading;

namespace Xamine.Probe.Wpf;

internal static class RedrawEvents
{
    /// <summary>A handler of CompositionTarget.Rendering would make WPF draw all the time.</summary>
    public static IDisposable Follow(Action redrawn)
    {
        void OnCompleted(object? sender, DispatcherHookEventArgs e)
        {
            if (e.Operation.Priority == DispatcherPriority.Render)
                redrawn();
        }
        var hooks = Dispatcher.CurrentDispatcher.Hooks;
        hooks.OperationCompleted += OnCompleted;
        var cleanup = new Cleanup();
        cleanup.Add(() => hooks.OperationCompleted -= OnCompleted);
        return cleanup;
    }
}
