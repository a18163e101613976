using System.Reflection;
using Avalonia.Input;
using Avalonia.Input.Platform;
using Xamine.Probe.Preview;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>
/// Runs a drag and drop that our pointer starts inside the process. The platform's own would follow the real mouse,
/// and so would never end.
/// </summary>
internal sealed class DragAndDrop
{
    private Action? _restore;
    private Action<DragState>? _report;
    private DragState? _state;

    public bool IsRunning => _state == DragState.Running;

    /// <summary>Passes on the state of a running drag and each later change, until the result is disposed.</summary>
    public IDisposable Report(Action<DragState> report)
    {
        _report += report;
        if (IsRunning)
            report(DragState.Running);
        var cleanup = new Cleanup();
        cleanup.Add(() => _report -= report);
        return cleanup;
    }

    /// <summary>Call this before a button goes down.</summary>
    public void TakeOver() =>
        _restore ??= Internals.ReplaceService(
            typeof(IPlatformDragSource), () => Interceptor.For(typeof(IPlatformDragSource), Start));

    /// <summary>Call this after the last button has come up.</summary>
    public void HandBack()
    {
        _restore?.Invoke();
        _restore = null;
    }

    private Task<DragDropEffects> Start(MethodInfo method, object?[] arguments)
    {
        var source = Internals.InProcessDragSource();
        if (source is null
            || method.Invoke(source, BindingFlags.DoNotWrapExceptions, null, arguments, null)
                is not Task<DragDropEffects> drag)
        {
            Change(DragState.Cancelled);
            return Task.FromResult(DragDropEffects.None);
        }
        Change(DragState.Running);
        drag.ContinueWith(
            ended => Change(
                ended is { IsCompletedSuccessfully: true, Result: not DragDropEffects.None }
                    ? DragState.Dropped
                    : DragState.Refused),
            CancellationToken.None,
            TaskContinuationOptions.ExecuteSynchronously,
            TaskScheduler.Default);
        return drag;
    }

    private void Change(DragState state)
    {
        _state = state;
        _report?.Invoke(state);
    }
}
