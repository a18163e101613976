namespace Xamine.Probe.Transport;

/// <summary>An endpoint that only the app's own user can connect to.</summary>
internal interface IListener : IDisposable
{
    /// <summary>Zero, unless it listens on TCP.</summary>
    uint Port { get; }

    /// <summary>Blocks until a client connects. Null once the listener is disposed.</summary>
    Stream? Accept();
}
