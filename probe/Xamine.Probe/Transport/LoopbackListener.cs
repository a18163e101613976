#if NET
using System.Net;
using System.Net.Sockets;
using System.Runtime.InteropServices;

namespace Xamine.Probe.Transport;

/// <summary>Serves an app under Wine, whose pipes Linux cannot reach. Only the token keeps other users out.</summary>
internal sealed class LoopbackListener : IListener
{
    private const uint InheritFlag = 1;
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
                // Wine lets a child process inherit it, and the connection would then outlive the app.
                if (OperatingSystem.IsWindows())
                    _ = SetHandleInformation(client.Handle, InheritFlag, 0);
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

    [DllImport("kernel32")]
    private static extern int SetHandleInformation(IntPtr handle, uint mask, uint flags);
}
#endif
