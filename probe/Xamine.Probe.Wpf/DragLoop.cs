using System.Windows.Threading;

namespace Xamine.Probe.Wpf;

/// <summary>
/// Stands in for a loop in which the system follows the real mouse until its button comes up. The app's call that
/// started it returns only when it has ended.
/// </summary>
internal abstract class DragLoop
{
    private readonly DispatcherFrame _frame = new();
    private bool _isInHandler;

    public bool HasEnded => !_frame.Continue;

    public void Run()
    {
        Guarded(Begin);
        Dispatcher.PushFrame(_frame);
    }

    /// <summary>Follows the grab's pointer and keys.</summary>
    public void Move() => Guarded(OnMove);

    public void Release() => Finish(OnRelease);

    public void Cancel() => Finish(OnCancel);

    protected abstract void Begin();

    protected abstract void OnMove();

    protected abstract void OnRelease();

    protected abstract void OnCancel();

    protected void End() => _frame.Continue = false;

    private void Finish(Action last)
    {
        try
        {
            Guarded(last);
        }
        finally
        {
            End();
        }
    }

    /// <summary>A handler that shows a dialog lets later steps run before it has returned.</summary>
    private void Guarded(Action work)
    {
        if (_isInHandler || HasEnded)
            return;
        _isInHandler = true;
        try
        {
            work();
        }
        finally
        {
            _isInHandler = false;
        }
    }
}
