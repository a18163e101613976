namespace Xamine;

/// <summary>Starts Xamine's agent inside the app.</summary>
public static class XamineAgent
{
    private static readonly object Gate = new();
    private static XamineAgentHandle? _running;

    /// <summary>
    /// Allows this user's <c>xamine attach</c> and <c>xamine launch</c>, within the options. Call it early, from any
    /// thread.
    /// </summary>
    /// <exception cref="InvalidOperationException">An agent is running already.</exception>
    public static XamineAgentHandle Start(XamineAgentOptions? options = null) => Begin(options, null);

    /// <summary>
    /// Does what <see cref="Start"/> does, and serves MCP for this app on 127.0.0.1. If it cannot serve, the handle
    /// says why.
    /// </summary>
    /// <exception cref="InvalidOperationException">An agent is running already.</exception>
    public static XamineAgentHandle StartServer(
        XamineAgentOptions? options = null, XamineServerOptions? server = null) =>
        Begin(options, server ?? new XamineServerOptions());

    private static XamineAgentHandle Begin(XamineAgentOptions? options, XamineServerOptions? server)
    {
        lock (Gate)
        {
            if (_running is { IsRunning: true })
            {
                throw new InvalidOperationException(
                    "The Xamine agent is running already. Use the handle that Start returned, or stop it first.");
            }
            return _running = new XamineAgentHandle(options ?? new XamineAgentOptions(), server);
        }
    }
}
