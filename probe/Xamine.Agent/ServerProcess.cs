using System.Diagnostics;
#if NET
using System.Runtime.InteropServices;
#endif
using System.Security.Cryptography;
using System.Text;

namespace Xamine;

/// <summary>Runs the package's xamine as this app's server. The server ends when its stdin closes.</summary>
internal sealed class ServerProcess : IDisposable
{
    private const string Greeting = "listening at ";
    private const int StartWithinMs = 30_000;
    private const int EndWithinMs = 2000;
    private readonly Process _process = new();
    private readonly TaskCompletionSource<string?> _firstLine = new();
    private readonly StringBuilder _errorOutput = new();
    private readonly TaskCompletionSource<bool> _errorOutputEnded = new();
    private readonly Thread _starting;
    private Uri? _endpoint;
    private string? _error;

    /// <summary>Starts the server in the background. The properties wait until it has started.</summary>
    public ServerProcess(XamineAccess access, XamineServerOptions options)
    {
        Token = options.BearerToken ?? RandomToken();
        var path = options.ProgramPath;
        var arguments = $"--port {options.Port} --tools {options.Tools} --max-access {access}".ToLowerInvariant();
        if (access == XamineAccess.Mutate)
            arguments += " --enable-mutation";
        _starting = new Thread(() => TryStart(path, arguments)) { IsBackground = true, Name = "Xamine server" };
        _starting.Start();
    }

    public Uri? Endpoint => Started()._endpoint;

    public string Token { get; }

    public string? Error => Started()._error;

    public void Dispose()
    {
        _firstLine.TrySetResult(null);
        Started().End();
    }

    private static string RandomToken()
    {
        var bytes = new byte[32];
        using var random = RandomNumberGenerator.Create();
        random.GetBytes(bytes);
        return Convert.ToBase64String(bytes).TrimEnd('=').Replace('+', '-').Replace('/', '_');
    }

    private static string FindProgram()
    {
#if NET
        var system = OperatingSystem.IsWindows() ? "win" : OperatingSystem.IsMacOS() ? "osx" : "linux";
        string[] runtimes = [$"{system}-{RuntimeInformation.OSArchitecture}".ToLowerInvariant(), $"{system}-x64"];
        var name = OperatingSystem.IsWindows() ? "xamine.exe" : "xamine";
#else
        string[] runtimes = ["win-x64"];
        var name = "xamine.exe";
#endif
        var places =
            runtimes.Select(runtime => Path.Combine(AppContext.BaseDirectory, "runtimes", runtime, "native", name));
        return places.Concat([Path.Combine(AppContext.BaseDirectory, name)]).FirstOrDefault(File.Exists)
            ?? throw new FileNotFoundException($"there is no {name} for {runtimes[0]} beside the app; set ProgramPath");
    }

    private ServerProcess Started()
    {
        _starting.Join();
        return this;
    }

    private void End()
    {
        try
        {
            _process.StandardInput.Close();
            if (!_process.WaitForExit(EndWithinMs))
                _process.Kill();
        }
        catch (Exception)
        {
            // The process never started, or has already ended.
        }
        _process.Dispose();
    }

    private void TryStart(string? path, string arguments)
    {
        try
        {
            _endpoint = Start(path, arguments);
        }
        catch (Exception failure)
        {
            // A tool for development must not end the app.
            _error = failure.Message;
            End();
        }
    }

    private Uri Start(string? path, string arguments)
    {
        var program = path ?? FindProgram();
#if NET
        // A NuGet package does not keep the executable bit.
        const uint OwnerWritesAllRun = 0b111_101_101;
        if (!OperatingSystem.IsWindows() && path is null)
            _ = chmod(Encoding.UTF8.GetBytes(program + "\0"), OwnerWritesAllRun);
#endif
        using var app = Process.GetCurrentProcess();
        _process.StartInfo = new ProcessStartInfo(program, $"mcp --end-with-stdin --pid {app.Id} {arguments}")
        {
            UseShellExecute = false,
            CreateNoWindow = true,
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        _process.StartInfo.EnvironmentVariables["XAMINE_MCP_TOKEN"] = Token;
        _process.OutputDataReceived += (_, line) => _firstLine.TrySetResult(line.Data);
        _process.ErrorDataReceived += (_, line) =>
        {
            if (line.Data is null)
                _errorOutputEnded.TrySetResult(true);
            else if (_endpoint is null)
                _errorOutput.AppendLine(line.Data);
        };
        _process.Start();
        _process.BeginOutputReadLine();
        _process.BeginErrorReadLine();
        if (!_firstLine.Task.Wait(StartWithinMs))
            throw new TimeoutException("the server did not start in time");
        if (_firstLine.Task.Result is { } first && first.StartsWith(Greeting, StringComparison.Ordinal))
            return new Uri(first.Remove(0, Greeting.Length));
        throw new InvalidOperationException(
            _errorOutputEnded.Task.Wait(EndWithinMs) ? _errorOutput.ToString().Trim() : "the server gave no address");
    }

#if NET
    [DllImport("libc")]
    private static extern int chmod(byte[] path, uint mode);
#endif
}
