using System.Reflection;
using Avalonia.Input;
using Avalonia.Input.Platform;
using Avalonia.Input.Raw;
using Avalonia.Interactivity;
using Avalonia.Reactive;
using Xamine.Probe.Input;
using Xamine.Probe.Preview;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>
/// Runs a drag and drop that our pointer starts inside the process. The platform's own would follow the real mouse,
/// and so would never end.
/// </summary>
internal sealed class DragAndDrop
{
    private Action? _restore;
    private StyledElement? _receiver;
    private DragDropEffects _effects;
    private DropRefusal? _ending;

    public bool IsRunning { get; private set; }

    /// <summary>The log of the current steps.</summary>
    public ReceiptLog<StyledElement>? Log { get; set; }

    private DropRefusal? Refusal => _effects != DragDropEffects.None ? null
        : _receiver is null ? DropRefusal.NoTarget
        : DropRefusal.ByDragOver;

    /// <summary>
    /// Call this just before the button comes up. If it is false, the drag must be cancelled: Avalonia's own source
    /// would drop even where DragOver has refused, which no system's does.
    /// </summary>
    public bool MayDrop()
    {
        // The dispatcher may catch what a Drop handler throws, and the app is then told of a success.
        _ending = Refusal ?? DropRefusal.Threw;
        if (Refusal is null)
            Report(DragState.Dropped, null);
        return Refusal is null;
    }

    public void NoteException() => _ending = DropRefusal.Threw;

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

    private static DropEffect? Named(DragDropEffects effects) => effects switch
    {
        DragDropEffects.Copy => DropEffect.Copy,
        DragDropEffects.Move => DropEffect.Move,
        DragDropEffects.Link => DropEffect.Link,
        _ => null,
    };

    private Task<DragDropEffects> Start(MethodInfo method, object?[] arguments)
    {
        // An app that starts its drag from PointerMoved may ask again before the first drag has the pointer.
        if (IsRunning)
            return Task.FromResult(DragDropEffects.None);
        var source = Internals.InProcessDragSource();
        if (source is null
            || method.Invoke(source, BindingFlags.DoNotWrapExceptions, null, arguments, null)
                is not Task<DragDropEffects> drag)
        {
            Log?.NoteDrag(DragState.Cancelled);
            return Task.FromResult(DragDropEffects.None);
        }
        (IsRunning, _receiver, _effects, _ending) = (true, null, DragDropEffects.None, null);
        Report(DragState.Running, Refusal);
        var watching = WatchAnswers(arguments.OfType<DragDropEffects>().FirstOrDefault());
        drag.ContinueWith(
            ended =>
            {
                watching.Dispose();
                IsRunning = false;
                _effects = ended.IsCompletedSuccessfully ? ended.Result : DragDropEffects.None;
                if (_effects == DragDropEffects.None || _ending == DropRefusal.Threw)
                    Report(DragState.Refused, _ending ?? DropRefusal.Abandoned);
                else
                    Report(DragState.Dropped, null);
            },
            CancellationToken.None,
            TaskContinuationOptions.ExecuteSynchronously,
            TaskScheduler.Default);
        return drag;
    }

    /// <summary>Follows who gets each DragEnter and DragOver, and which effects the handlers leave.</summary>
    private Cleanup WatchAnswers(DragDropEffects allowed)
    {
        var hooks = new Cleanup();
        StyledElement? reached = null;
        foreach (var raised in new RoutedEvent[] { DragDrop.DragEnterEvent, DragDrop.DragOverEvent })
        {
            hooks.Add(raised.RouteFinished.Subscribe(
                new AnonymousObserver<RoutedEventArgs>(e => reached = e.Source as StyledElement)));
        }
        hooks.Add(DragDrop.DropEvent.RouteFinished.Subscribe(
            new AnonymousObserver<RoutedEventArgs>(_ => _ending = DropRefusal.ByDrop)));
        void OnProcessed(RawInputEventArgs input)
        {
            if (input is not RawDragEvent { Type: RawDragEventType.DragEnter or RawDragEventType.DragOver } answer)
                return;
            (_receiver, _effects, reached) = (reached, answer.Effects & allowed, null);
            Report(DragState.Running, Refusal);
        }
        if (AvaloniaLocator.Current.GetService<IInputManager>() is { } manager)
            hooks.Add(manager.PostProcess.Subscribe(new AnonymousObserver<RawInputEventArgs>(OnProcessed)));
        return hooks;
    }

    private void Report(DragState state, DropRefusal? refusal)
    {
        Log?.NoteDrag(state, _receiver, Named(_effects), refusal);
        _receiver = IsRunning ? _receiver : null;
    }
}
