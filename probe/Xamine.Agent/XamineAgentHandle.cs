namespace Xamine;

/// <summary>A running agent. It stops by itself when the app ends.</summary>
public sealed class XamineAgentHandle : IDisposable
{
    private readonly ActionRegistry _actions;
    private readonly Door _door;
    private int _isStopped;

    internal XamineAgentHandle(XamineAgentOptions options)
    {
        _actions = new ActionRegistry(options);
        AgentContract.Ceiling = (int)options.MaxAccess;
        AgentContract.Redacts = options.EnableRedaction;
        AgentContract.AllowsDestructive = options.AllowDestructiveCustomActions;
        AgentContract.Actions = _actions.Describe;
        AgentContract.Invoke = _actions.Invoke;
        AgentContract.DebugState = (element, dataContext) => (element as IXamineDebugState ?? dataContext as IXamineDebugState)?.GetDebugState() ?? new Dictionary<string, string?>();
        _door = new Door();
        AppDomain.CurrentDomain.ProcessExit += OnExit;
    }

    /// <summary>False once it has been stopped.</summary>
    public bool IsRunning => _isStopped == 0;

    /// <summary>Offers an action on one element. It does not keep the element alive.</summary>
    /// <returns>Withdraws the action when it is disposed.</returns>
    /// <exception cref="ArgumentException">The element has an action of that name already.</exception>
    public IDisposable RegisterCustomAction(object element, CustomAction action) =>
        _actions.Add(element ?? throw new ArgumentNullException(nameof(element)), action ?? throw new ArgumentNullException(nameof(action)));

    /// <summary>Ends the session and withdraws the actions. The access ceiling stays, so that stopping never opens the app further.</summary>
    public void Stop()
    {
        if (!Close())
            return;
        AgentContract.Actions = null;
        AgentContract.Invoke = null;
        AgentContract.DebugState = null;
        AgentContract.Redacts = null;
        AgentContract.OnStop?.Invoke();
    }

    /// <summary>The same as <see cref="Stop"/>.</summary>
    public void Dispose() => Stop();

    private void OnExit(object? sender, EventArgs e) => Close();

    private bool Close()
    {
        if (Interlocked.Exchange(ref _isStopped, 1) == 1)
            return false;
        AppDomain.CurrentDomain.ProcessExit -= OnExit;
        _door.Dispose();
        return true;
    }
}
