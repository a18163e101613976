namespace Xamine.Probe.Transport;

internal static class Listeners
{
    public static IListener Open(string endpoint)
    {
#if NET
        if (!OperatingSystem.IsWindows())
            return new UnixListener(endpoint);
#endif
        return new PipeListener(endpoint);
    }
}
