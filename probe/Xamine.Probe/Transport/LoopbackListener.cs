#if NET
using System.Net;
using System.Net.Sockets;

namespace Xamine.Probe.Transport;

/// <summary>Serves an app under Wine, whose pipes Linux cannot reach. Only the token keeps other users out.</summary>
internal sealed class LoopbackListener : IListener
{
    private readonly Socket _socket = new(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
    private volatile bool _disposed;

    public LoopbackListener()
    {
        _socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        _socket.Listen(128);
        Port = (uint)((IPEndPoint)_socket.LocalEndPoint!).Port;
    }

    public uint Port { get; }

    public Stream? Accept()
    {
        while (!_disposed)
        {
            try
            {
                var client = _socket.Accept();
                client.NoDelay = true;
                return new NetworkStream(client, ownsSocket: true);
            }
            catch (Exception exception) when (exception is SocketException or IOException or ObjectDisposedException)
            {
                Thread.Sleep(50);
            }
        }

        return null;
    }

    public void Dispose()
    {
        _disposed = true;
        _socket.Dispose();
    }
}
#endif
