namespace Xamine;

/// <summary>A running agent. It stops by itself when the app ends.</summary>
public sealed class XamineAgentHandle : IDisposable
{
    private readonly ActionRegistry _actions;
    private readonly AttachListener _listener;
    private readonly ServerProcess? _server;
    private int _isStopped;

    internal XamineAgentHandle(XamineAgentOptions options, XamineServerOptions? server)
    {
        _actions = new ActionRegistry(options);
        AgentContract.Ceiling = (int)options.MaxAccess;
        AgentContract.Redacts = options.EnableRedaction;
        AgentContract.AllowsDestructive = options.AllowDestructiveCustomActions;
        AgentContract.Actions = _actions.Describe;
        AgentContract.Invoke = _actions.Invoke;
        AgentContract.DebugState = (element, dataContext) =>
            (element as IXamineDebugState ?? dataContext as IXamineDebugState)?.GetDebugState()
            ?? new Dictionary<string, string?>();
        _listener = new AttachListener();
        _server = server is null ? null : new ServerProcess(options.MaxAccess, server);
        AppDomain.CurrentDomain.ProcessExit += OnExit;
    }

    /// <summary>Whether the agent is running. It is false after <see cref="Stop"/>.</summary>
    public bool IsRunning => _isStopped == 0;

    /// <summary>The address of the MCP server, or null without a server.</summary>
    public Uri? EndpointUri => _server?.Endpoint;

    /// <summary>The token for <c>Authorization: Bearer</c>, or null without a server.</summary>
    public string? BearerToken => EndpointUri is null ? null : _server?.Token;

    /// <summary>The reason why the server did not start, or null.</summary>
    public string? ServerError => _server?.Error;

    /// <summary>Offers an action on one element. It does not keep the element alive.</summary>
    /// <returns>An object that removes the action when it is disposed.</returns>
    /// <exception cref="ArgumentException">The element has an action of that name already.</exception>
    public IDisposable RegisterCustomAction(object element, CustomAction action) =>
        _actions.Add(
            element ?? throw new ArgumentNullException(nameof(element)),
            action ?? throw new ArgumentNullException(nameof(action)));

    /// <summary>
    /// Ends the server and the session, and removes the actions. The access limit stays, so that stopping never allows
    /// more than before.
    /// </summary>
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

    /// <summary>Calls <see cref="Stop"/>.</summary>
    public void Dispose() => Stop();

    private void OnExit(object? sender, EventArgs e) => Close();

    private bool Close()
    {
        if (Interlocked.Exchange(ref _isStopped, 1) == 1)
            return false;
        AppDomain.CurrentDomain.ProcessExit -= OnExit;
        _server?.Dispose();
        _listener.Dispose();
        return true;
    }
}
