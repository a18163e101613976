#if NET
using System.Net.Sockets;
using System.Runtime.InteropServices;

namespace Xamine.Probe.Transport;

internal sealed class UnixListener : IListener
{
    private readonly Socket _socket = new(AddressFamily.Unix, SocketType.Stream, ProtocolType.Unspecified);
    private volatile bool _disposed;

    /// <param name="path">A path in a folder that only the user can enter.</param>
    public UnixListener(string path)
    {
        _socket.Bind(new UnixDomainSocketEndPoint(path));
        _socket.Listen(128);
    }

    public uint Port => 0;

    public Stream? Accept()
    {
        while (!_disposed)
        {
            Socket? client = null;
            try
            {
                client = _socket.Accept();
                if (PeerUser(client) == geteuid())
                    return new NetworkStream(client, ownsSocket: true);
            }
            catch (Exception exception) when (exception is SocketException or IOException or ObjectDisposedException)
            {
                // The app may be out of file descriptors for a while.
                Thread.Sleep(50);
            }
            client?.Dispose();
        }
        return null;
    }

    public void Dispose()
    {
        _disposed = true;
        _socket.Dispose();
    }

    /// <summary>Reads SO_PEERCRED on Linux, or else LOCAL_PEERCRED. Both have the user id as word two.</summary>
    private static uint PeerUser(Socket client)
    {
        var (level, option) = OperatingSystem.IsLinux() ? (1, 17) : (0, 1);
        var credentials = new byte[128];
        client.GetRawSocketOption(level, option, credentials);
        return BitConverter.ToUInt32(credentials, 4);
    }

    [DllImport("libc")]
    private static extern uint geteuid();
}
#endif
