namespace Xamine.Probe.Adapters;

/// <summary>Collects the actions that remove hooks, and runs them when it is disposed.</summary>
public sealed class Cleanup : IDisposable
{
    private readonly Stack<Action> _actions = new();

    public void Add(Action action) => _actions.Push(action);

    public void Add(IDisposable subscription) => _actions.Push(subscription.Dispose);

    public void Dispose()
    {
        while (_actions.Count > 0)
            _actions.Pop()();
    }
}
