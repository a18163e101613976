namespace Xamine.Probe.Transport;

/// <summary>An endpoint that only the app's own user can connect to.</summary>
internal interface IListener : IDisposable
{
    /// <summary>The TCP port, or zero for other transports.</summary>
    uint Port { get; }

    /// <summary>Blocks until a client connects. It returns null once the listener is disposed.</summary>
    Stream? Accept();
}
