using Xamine.Probe.Adapters;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Input;

/// <summary>Records who received the events of one batch of steps. An adapter calls it on the UI thread.</summary>
public sealed class ReceiptLog<T> where T : class
{
    private const int MaxDeliveries = 64;
    private readonly List<Delivery> _deliveries = [];
    private readonly IAdapter<T> _adapter;
    private readonly Refs<T> _refs;
    private readonly Locator<T> _locator;
    private readonly T _target;
    private readonly bool _targetHasHandler;
    private Activation? _activation;

    internal ReceiptLog(IAdapter<T> adapter, Refs<T> refs, Locator<T> locator, T target)
    {
        _adapter = adapter;
        _refs = refs;
        _locator = locator;
        _target = target;
        _targetHasHandler = adapter.Watcher.HasPressHandler(target);
        _activation = adapter.Watcher.IsPressed(target) is null ? null : Activation.NotPressed;
    }

    public DragState? Drag { get; set; }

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

    internal Receipt Read()
    {
        lock (_deliveries)
        {
            return new Receipt
            {
                Deliveries = [.. _deliveries],
                TargetHasHandler = _targetHasHandler,
                Activation = _activation,
                Drag = Drag,
            };
        }
    }
}
