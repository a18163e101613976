using System.Diagnostics;
using System.Reflection;
using System.Text;
using Xamine.Probe.Json;
using Xamine.Probe.Transport;

namespace Xamine.Deltas;

/// <summary>Answers one client at a time, until the app ends or no request has come for long.</summary>
internal sealed class Server(CompilerConfig config, string configFile) : IDisposable
{
    private static readonly TimeSpan CheckEvery = TimeSpan.FromMilliseconds(500);
    private readonly IListener _listener = Listeners.Open(config.Endpoint);
    private readonly Stopwatch _idle = Stopwatch.StartNew();
    private Func<CompileRequest, Task<CompileReply>>? _compile;

    public void Run()
    {
        new Thread(Serve) { IsBackground = true }.Start();
        try
        {
            using var app = Process.GetProcessById((int)config.AppPid);
            while (!app.HasExited && File.Exists(configFile) && (ulong)_idle.ElapsedMilliseconds < config.IdleMs)
                Thread.Sleep(CheckEvery);
        }
        catch (ArgumentException)
        {
            // The app has ended already.
        }
    }

    public void Dispose() => _listener.Dispose();

    private void Serve()
    {
        while (_listener.Accept() is { } client)
        {
            _idle.Reset();
            try
            {
                while (new FrameStream(client).Read(Protocol.MaxFrameBytes) is { } frame)
                {
                    var request = CompileRequest.Read(new JsonReader(Encoding.UTF8.GetString(frame)));
                    var reply = JsonWriter.Encode(Answer(request));
                    client.Write([.. BitConverter.GetBytes(reply.Length), .. reply.Buffer.AsSpan(0, reply.Length)]);
                }
            }
            catch (IOException)
            {
                // The next request says whether the app took what was compiled.
            }
            client.Dispose();
            _idle.Restart();
        }
    }

    private CompileReply Answer(CompileRequest request)
    {
        try
        {
            _compile ??= Start();
            return _compile(request).GetAwaiter().GetResult();
        }
        catch (Exception exception)
        {
            var cause = exception.GetBaseException();
            var isOfSdk = cause is MissingMemberException or TypeLoadException or ReflectionTypeLoadException
                || (cause is FileNotFoundException or FileLoadException && _compile is null && IsOfAssembly(cause));
            var obstacle = new CodeObstacle
            {
                Kind = isOfSdk ? ObstacleKind.UnknownSdk : ObstacleKind.Failure,
                Detail = $"{cause.GetType().Name}: {cause.Message}",
            };
            return new CompileReply { Obstacles = [obstacle] };
        }
    }

    private static bool IsOfAssembly(Exception cause) => cause.Message.Contains("PublicKeyToken=");

    /// <summary>Nothing else in this class names Roslyn, so an SDK without it still gets an answer.</summary>
    private Func<CompileRequest, Task<CompileReply>> Start() =>
        DeltaSession.Start(config, Path.GetDirectoryName(configFile)!).GetAwaiter().GetResult().Compile;
}
