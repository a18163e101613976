using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.Json;

namespace Xamine.Testing;

/// <summary>The xamine process that runs one test's app. It ends that app when its input closes.</summary>
internal sealed class XamineProcess : IAsyncDisposable
{
    public static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web);

    private readonly SemaphoreSlim _turn = new(1);
    private readonly Process _process;
    private bool _hasEnded;

    public XamineProcess()
    {
        var utf8 = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false);
        _process = Process.Start(new ProcessStartInfo(FindProgram(), "__test")
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            StandardInputEncoding = utf8,
            StandardOutputEncoding = utf8,
            CreateNoWindow = true,
        })!;
    }

    public Task<Reply> StepAsync<TWork>(TWork work, string file, int line) =>
        SendAsync(new Step<TWork>($"{Path.GetFileName(file)}:{line}", work));

    public async Task<Reply> SendAsync<TRequest>(TRequest request) =>
        Checked(await ExchangeAsync(JsonSerializer.Serialize(request, Json)).ConfigureAwait(false)
            ?? throw new XamineException("IO_ERROR", "the test's xamine process has ended", null));

    public async ValueTask DisposeAsync()
    {
        if (_hasEnded)
            return;
        var last = await ExchangeAsync("").ConfigureAwait(false);
        _hasEnded = true;
        await _process.WaitForExitAsync().ConfigureAwait(false);
        _process.Dispose();
        if (last is not null)
            Checked(last);
    }

    private static Reply Checked(Reply reply) => reply.Failure is { } failure
        ? throw new XamineException(failure.Code, failure.Message, reply.TracePath)
        : reply;

    /// <summary>Returns null if the process has ended.</summary>
    private async Task<Reply?> ExchangeAsync(string line)
    {
        ObjectDisposedException.ThrowIf(_hasEnded, typeof(XamineApp));
        await _turn.WaitAsync().ConfigureAwait(false);
        try
        {
            await _process.StandardInput.WriteLineAsync(line).ConfigureAwait(false);
            var reply = await _process.StandardOutput.ReadLineAsync().ConfigureAwait(false);
            return reply is null ? null : JsonSerializer.Deserialize<Reply>(reply, Json);
        }
        catch (IOException)
        {
            return null;
        }
        finally
        {
            _turn.Release();
        }
    }

    private static string FindProgram()
    {
        if (Environment.GetEnvironmentVariable("XAMINE_PROGRAM") is { Length: > 0 } chosen)
            return chosen;
        var system = OperatingSystem.IsWindows() ? "win" : OperatingSystem.IsMacOS() ? "osx" : "linux";
        var name = OperatingSystem.IsWindows() ? "xamine.exe" : "xamine";
        string[] runtimes = [$"{system}-{RuntimeInformation.OSArchitecture}".ToLowerInvariant(), $"{system}-x64"];

        // A project with a RuntimeIdentifier gets the file beside its assembly.
        var path = runtimes.Select(runtime => Path.Combine("runtimes", runtime, "native", name)).Append(name)
            .Select(relative => Path.Combine(AppContext.BaseDirectory, relative))
            .FirstOrDefault(File.Exists)
            ?? throw new FileNotFoundException($"the package has no {name} for {runtimes[0]}; set XAMINE_PROGRAM");

        // A package does not always keep a file's mode.
        if (!OperatingSystem.IsWindows() && !File.GetUnixFileMode(path).HasFlag(UnixFileMode.UserExecute))
            File.SetUnixFileMode(path, File.GetUnixFileMode(path) | UnixFileMode.UserExecute);
        return path;
    }

    private sealed record Step<TWork>(string Source, TWork Work);
}
