using System.IO.Pipes;
using System.Net.Sockets;
using System.Text;

namespace Xamine.Probe.Tracing;

/// <summary>The port of this process's own runtime. Under Wine, no Linux process could open it.</summary>
internal static class DiagnosticsPort
{
    private const int HeaderBytes = 20;
    private const byte EventPipeCommands = 2;
    private const byte StopTracing = 1;
    private const byte CollectTracing = 3;
    private const uint NettraceFormat = 1;
    private const uint Verbose = 5;
    private const int ConnectWithinMs = 2000;

    /// <summary>Returns null if the process has no port.</summary>
    public static Stream? Open()
    {
        var name = $"dotnet-diagnostic-{Environment.ProcessId}";
        if (OperatingSystem.IsWindows())
            return OpenPipe(name);
        // An earlier process with this id may have left its socket.
        return Directory.GetFiles(Path.GetTempPath(), $"{name}-*-socket")
            .OrderByDescending(File.GetLastWriteTimeUtc)
            .Select(OpenSocket)
            .FirstOrDefault(stream => stream is not null);
    }

    /// <summary>Returns the id of the session, whose events then come through the port.</summary>
    public static ulong StartSession(
        Stream port, uint bufferMegabytes, bool listsMethods, (string Name, ulong Keywords)[] providers) =>
        Exchange(port, CollectTracing, message =>
        {
            message.Write(bufferMegabytes);
            message.Write(NettraceFormat);
            message.Write(listsMethods);
            message.Write(providers.Length);
            foreach (var (name, keywords) in providers)
            {
                message.Write(keywords);
                message.Write(Verbose);
                message.Write(name.Length + 1);
                message.Write(Encoding.Unicode.GetBytes(name + '\0'));
                // The provider gets no arguments.
                message.Write(0);
            }
        });

    /// <summary>This returns only when the session's events have been read.</summary>
    public static void StopSession(ulong id)
    {
        using var port = Open() ?? throw new IOException("the diagnostics port has gone");
        Exchange(port, StopTracing, message => message.Write(id));
    }

    private static ulong Exchange(Stream port, byte command, Action<BinaryWriter> writePayload)
    {
        using var payload = new MemoryStream();
        writePayload(new BinaryWriter(payload));
        var size = BitConverter.GetBytes((ushort)(HeaderBytes + payload.Length));
        port.Write([.. "DOTNET_IPC_V1\0"u8, .. size, EventPipeCommands, command, 0, 0, .. payload.ToArray()]);
        var reply = new BinaryReader(port);
        if (reply.ReadBytes(HeaderBytes) is not [.., 0, _, _] header || header.Length < HeaderBytes)
            throw new IOException("the runtime refused the request");
        return reply.ReadUInt64();
    }

    private static NamedPipeClientStream? OpenPipe(string name)
    {
        var pipe = new NamedPipeClientStream(name);
        try
        {
            pipe.Connect(ConnectWithinMs);
            return pipe;
        }
        catch (TimeoutException)
        {
            pipe.Dispose();
            return null;
        }
    }

    private static NetworkStream? OpenSocket(string path)
    {
        var socket = new Socket(AddressFamily.Unix, SocketType.Stream, ProtocolType.Unspecified);
        try
        {
            socket.Connect(new UnixDomainSocketEndPoint(path));
            return new NetworkStream(socket, ownsSocket: true);
        }
        catch (SocketException)
        {
            socket.Dispose();
            return null;
        }
    }
}
