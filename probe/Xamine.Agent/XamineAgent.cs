namespace Xamine;

/// <summary>The app's side of Xamine.</summary>
public static class XamineAgent
{
    private static readonly object Gate = new();
    private static XamineAgentHandle? _running;

    /// <summary>Lets this user's <c>xamine attach</c> and <c>xamine launch</c> in, within the options. Call it early, from any thread.</summary>
    /// <exception cref="InvalidOperationException">An agent is running already.</exception>
    public static XamineAgentHandle Start(XamineAgentOptions? options = null)
    {
        lock (Gate)
        {
            if (_running is { IsRunning: true })
                throw new InvalidOperationException("The Xamine agent is running already. Use the handle that Start returned, or stop it first.");
            return _running = new XamineAgentHandle(options ?? new XamineAgentOptions());
        }
    }
}
