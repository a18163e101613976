using System.IO.Pipes;
using System.Reflection;
using System.Text;
#if !NET
using System.Security.AccessControl;
using System.Security.Principal;
#endif

namespace Xamine;

/// <summary>
/// A pipe that only this user can open, and that loads the probe when Xamine asks. The package carries
/// no probe of its own, so the probe always fits the Xamine that is in use.
/// </summary>
internal sealed class AttachListener : IDisposable
{
    private const string ProbeFile = "Xamine.Probe.dll";
    private const int HeaderBytes = 20;
    private const int RequestWithinMs = 10_000;
    private NamedPipeServerStream? _waiting;
    private volatile bool _isClosed;

    public AttachListener()
    {
        _waiting = TryCreate();
        new Thread(Serve) { IsBackground = true, Name = "Xamine agent" }.Start();
    }

    public void Dispose()
    {
        _isClosed = true;
        _waiting?.Dispose();
    }

    /// <summary>Returns null when the app may not create pipes, because the app must still run.</summary>
    private static NamedPipeServerStream? TryCreate()
    {
        const int Instances = NamedPipeServerStream.MaxAllowedServerInstances;
        try
        {
#if NET
            return new(
                $"xamine-agent-{Environment.ProcessId}", PipeDirection.InOut, Instances, PipeTransmissionMode.Byte,
                PipeOptions.Asynchronous | PipeOptions.CurrentUserOnly);
#else
            using var process = System.Diagnostics.Process.GetCurrentProcess();
            using var identity = WindowsIdentity.GetCurrent();
            var security = new PipeSecurity();
            security.AddAccessRule(
                new PipeAccessRule(identity.User, PipeAccessRights.FullControl, AccessControlType.Allow));
            return new(
                $"xamine-agent-{process.Id}", PipeDirection.InOut, Instances, PipeTransmissionMode.Byte,
                PipeOptions.Asynchronous, 0, 0, security);
#endif
        }
        catch (Exception)
        {
            return null;
        }
    }

    /// <summary>A launch names the probe as a startup hook, but this runtime may have hooks disabled.</summary>
    private static void LoadProbeOfLaunch()
    {
        var hooks = Environment.GetEnvironmentVariable("DOTNET_STARTUP_HOOKS") ?? "";
        if (AppContext.TryGetSwitch("System.StartupHookProvider.IsSupported", out var hooksRun) && !hooksRun
            && Environment.GetEnvironmentVariable("XAMINE_PROBE_CONFIG") is not null)
        {
            TryLoad(hooks.Split(Path.PathSeparator).Last());
        }
    }

    private static bool TryLoad(string path)
    {
        try
        {
            var start = Path.GetFileName(path) == ProbeFile
                ? Assembly.LoadFrom(path).GetType("StartupHook")?.GetMethod("Initialize")
                : null;
            start?.Invoke(null, null);
            return start is not null;
        }
        catch (Exception)
        {
            // Xamine reports the failure, so the app need not see it.
            return false;
        }
    }

    /// <summary>The request and the answer have the format of the runtime's ApplyStartupHook.</summary>
    private static void Answer(Stream pipe)
    {
        var header = Read(pipe, HeaderBytes);
        var payload = Read(pipe, BitConverter.ToUInt16(header, 14) - HeaderBytes);
        var isLoaded = TryLoad(Encoding.Unicode.GetString(payload, 4, payload.Length - 4).TrimEnd('\0'));
        var command = isLoaded ? (byte)0 : (byte)0xFF;
        var status = isLoaded ? (byte)0 : (byte)1;
        byte[] answer = [.. header.Take(14), HeaderBytes + 4, 0, 0xFF, command, 0, 0, status, 0, 0, 0];
        pipe.WriteAsync(answer, 0, answer.Length).Wait(RequestWithinMs);
    }

    private static byte[] Read(Stream pipe, int count)
    {
        var bytes = new byte[count];
        for (var filled = 0; filled < count;)
        {
            var read = pipe.ReadAsync(bytes, filled, count - filled);
            filled += read.Wait(RequestWithinMs) && read.Result > 0 ? read.Result : throw new EndOfStreamException();
        }
        return bytes;
    }

    private void Serve()
    {
        LoadProbeOfLaunch();
        while (!_isClosed && _waiting is { } pipe)
        {
            try
            {
                pipe.WaitForConnection();
                _waiting = TryCreate();
                Answer(pipe);
            }
            catch (Exception)
            {
                // The caller is not Xamine, or has disconnected. An exception here would end the app.
                if (_waiting == pipe && !_isClosed)
                    _waiting = TryCreate();
            }
            pipe.Dispose();
        }
        _waiting?.Dispose();
    }
}
