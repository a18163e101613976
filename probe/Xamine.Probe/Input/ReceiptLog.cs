using Xamine.Probe.Adapters;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Input;

/// <summary>Records who received the events of one batch of steps. An adapter calls it on the UI thread.</summary>
public sealed class ReceiptLog<T> where T : class
{
    private const int MaxDeliveries = 64;
    private readonly List<Delivery> _deliveries = [];
    private readonly IAdapter<T> _adapter;
    private readonly Refs<T> _refs;
    private readonly ProblemLog<T> _problems;
    private readonly Locator<T> _locator;
    private readonly T _target;
    private readonly bool _targetHasHandler;
    private Activation? _activation;
    private DragState? _drag;
    private DropFacts? _drop;
    private uint? _movedWindow;
    private uint? _secretPaste;

    internal ReceiptLog(IAdapter<T> adapter, ElementServices<T> services, Locator<T> locator, T target)
    {
        _adapter = adapter;
        _refs = services.Refs;
        _problems = services.Problems;
        _locator = locator;
        _target = target;
        _targetHasHandler = adapter.Watcher.HasPressHandler(target);
        _activation = adapter.Watcher.IsPressed(target) is null ? null : Activation.NotPressed;
    }

    internal uint Step { get; set; }

    /// <summary>Call this before any handler runs, because a handler may not return.</summary>
    public void Deliver(InputEvent kind, T receiver)
    {
        var id = _refs.IdOf(receiver);
        lock (_deliveries)
        {
            if (_deliveries.Count >= MaxDeliveries || _deliveries.FindLast(each => each.Event == kind)?.Receiver == id)
                return;
            _deliveries.Add(new Delivery
            {
                Event = kind,
                Step = Step,
                Receiver = id,
                Relation = _locator.Relate(receiver, _target),
                IsInside = _adapter.Tree.SelfAndAncestors(receiver).Contains(_target),
                IsCaptured = _adapter.Input.CapturedBy is not null,
            });
        }
    }

    /// <summary>Records an ancestor of the target at which a tunnelling press was already handled.</summary>
    public void Intercept(T ancestor)
    {
        lock (_deliveries)
        {
            if (_deliveries.FindLast(each => each.Event == InputEvent.Press) is { } press)
                press.InterceptedBy ??= _refs.IdOf(ancestor);
        }
    }

    /// <summary>Call this when every handler has seen a press.</summary>
    public void EndPress()
    {
        if (_activation != Activation.NotPressed)
            return;
        if (_adapter.Watcher.IsPressed(_target) == true)
            _activation = Activation.Abandoned;
        else if (!_adapter.Input.IsEnabled(_target) || _adapter.Tree.IsHidden(_target))
            _activation = Activation.Disabled;
    }

    /// <summary>Records how a drag and drop stands. The receiver must belong to the calling thread.</summary>
    public void NoteDrag(DragState state, T? receiver = null, DropEffect? effect = null, DropRefusal? refusal = null)
    {
        var id = receiver is null ? (uint?)null : _refs.IdOf(receiver);
        lock (_deliveries)
        {
            _drag = state;
            _drop = new DropFacts { Receiver = id, Effect = effect, Refusal = refusal };
        }
    }

    /// <summary>Records what a drag's handler threw, which the system keeps from the app.</summary>
    public void NoteSwallowed(Exception thrown) => _problems.RecordException(thrown);

    public void NoteWindowMove(T window) => _movedWindow = _refs.IdOf(window);

    public void NotePaste(T field)
    {
        if (_adapter.Tree.IsInSecret(field))
            _secretPaste = _refs.IdOf(field);
    }

    public void BeginClick() => _activation = Activation.Raised;

    /// <summary>Call this after the target's own click handlers, which run before its command.</summary>
    public void EndClick(Func<bool> canExecute)
    {
        try
        {
            if (!canExecute())
                _activation = Activation.CommandRefused;
        }
        catch (Exception)
        {
            // The framework asks next, and the app gets the exception from that call.
        }
    }

    /// <summary>Takes over the facts that hold for a whole action, which may have many batches.</summary>
    internal void Continue(ReceiptLog<T> earlier)
    {
        _drag = earlier._drag;
        _drop = earlier._drop;
        _movedWindow = earlier._movedWindow;
        _secretPaste = earlier._secretPaste;
    }

    internal Receipt Read()
    {
        lock (_deliveries)
        {
            return new Receipt
            {
                Deliveries = [.. _deliveries],
                TargetHasHandler = _targetHasHandler,
                Activation = _activation,
                Drag = _drag,
                Drop = _drop,
                MovedWindow = _movedWindow,
                SecretPaste = _secretPaste,
            };
        }
    }
}
