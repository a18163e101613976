using System.IO.Pipes;
#if !NET
using System.Security.AccessControl;
using System.Security.Principal;
#endif

namespace Xamine.Probe.Transport;

internal sealed class PipeListener : IListener
{
    private const int BufferBytes = 64 * 1024;
    private readonly string _name;
    private NamedPipeServerStream _waiting;
    private volatile bool _disposed;

    public PipeListener(string name)
    {
        _name = name;
        _waiting = Create();
    }

    public uint Port => 0;

    public Stream? Accept()
    {
        while (!_disposed)
        {
            var pipe = _waiting;
            try
            {
                pipe.WaitForConnection();
                _waiting = Create();
                return pipe;
            }
            catch (Exception error) when (error is IOException or ObjectDisposedException or OperationCanceledException)
            {
                pipe.Dispose();
                if (!_disposed)
                    _waiting = Create();
            }
        }
        return null;
    }

    public void Dispose()
    {
        _disposed = true;
        _waiting.Dispose();
    }

    // The pipe is asynchronous, because on a synchronous handle a pending read blocks every write.
    private NamedPipeServerStream Create()
    {
        const int Instances = NamedPipeServerStream.MaxAllowedServerInstances;
#if NET
        return new NamedPipeServerStream(
            _name, PipeDirection.InOut, Instances, PipeTransmissionMode.Byte,
            PipeOptions.Asynchronous | PipeOptions.CurrentUserOnly, BufferBytes, BufferBytes);
#else
        using var identity = WindowsIdentity.GetCurrent();
        var security = new PipeSecurity();
        security.AddAccessRule(
            new PipeAccessRule(identity.User, PipeAccessRights.FullControl, AccessControlType.Allow));
        return new NamedPipeServerStream(
            _name, PipeDirection.InOut, Instances, PipeTransmissionMode.Byte,
            PipeOptions.Asynchronous, BufferBytes, BufferBytes, security);
#endif
    }
}
