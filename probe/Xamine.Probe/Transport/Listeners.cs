namespace Xamine.Probe.Transport;

internal static class Listeners
{
    public static IListener Open(string endpoint)
    {
#if NET
        if (endpoint.Length == 0)
            return new LoopbackListener();
        if (!OperatingSystem.IsWindows())
            return new UnixListener(endpoint);
#endif
        return new PipeListener(endpoint);
    }
}
