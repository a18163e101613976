using System.Diagnostics;
#if NET
using System.Runtime.InteropServices;
#endif
using System.Security.Cryptography;
using System.Text;

namespace Xamine;

/// <summary>The package's own xamine, serving this app. It ends when its stdin closes, so it never outlives the app.</summary>
internal sealed class ServerProcess : IDisposable
{
    private const string Greeting = "listening at ";
    private const int StartWithinMs = 30_000;
    private const int EndWithinMs = 2000;
    private readonly Process _process = new();
    private readonly TaskCompletionSource<string?> _firstLine = new();
    private readonly StringBuilder _complaints = new();

    public ServerProcess(XamineAccess access, XamineServerOptions options)
    {
        Token = options.BearerToken ?? RandomToken();
        try
        {
            Endpoint = Start(access, options);
        }
        catch (Exception failure)
        {
            // A tool for development must not keep the app from starting.
            Error = failure.Message;
            Trace.TraceWarning($"Xamine serves no MCP: {Error}");
            Dispose();
        }
    }

    public Uri? Endpoint { get; }

    public string Token { get; }

    public string? Error { get; }

    public void Dispose()
    {
        try
        {
            _process.StandardInput.Close();
            if (!_process.WaitForExit(EndWithinMs))
                _process.Kill();
        }
        catch (Exception)
        {
            // It never started, or has ended.
        }
        _process.Dispose();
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
        var places = runtimes.Select(runtime => Path.Combine(AppContext.BaseDirectory, "runtimes", runtime, "native", name));
        return places.Concat([Path.Combine(AppContext.BaseDirectory, name)]).FirstOrDefault(File.Exists)
            ?? throw new FileNotFoundException($"there is no {name} for {runtimes[0]} beside the app; set ProgramPath");
    }

    private Uri Start(XamineAccess access, XamineServerOptions options)
    {
        var program = options.ProgramPath ?? FindProgram();
#if NET
        // A package does not keep the right to run.
        const uint OwnerWritesAllRun = 0b111_101_101;
        if (!OperatingSystem.IsWindows() && options.ProgramPath is null)
            _ = chmod(Encoding.UTF8.GetBytes(program + "\0"), OwnerWritesAllRun);
#endif
        using var app = Process.GetCurrentProcess();
        var arguments = $"mcp --end-with-stdin --port {options.Port} --pid {app.Id} --tools {options.Tools} --max-access {access}";
        _process.StartInfo = new ProcessStartInfo(program, arguments.ToLowerInvariant() + (access == XamineAccess.Mutate ? " --enable-mutation" : ""))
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
            if (Endpoint is null)
                _complaints.AppendLine(line.Data);
        };
        _process.Start();
        _process.BeginOutputReadLine();
        _process.BeginErrorReadLine();
        if (!_firstLine.Task.Wait(StartWithinMs))
            throw new TimeoutException("the server did not start in time");
        if (_firstLine.Task.Result is { } first && first.StartsWith(Greeting, StringComparison.Ordinal))
            return new Uri(first.Remove(0, Greeting.Length));
        // Only the wait with no limit also waits for the last of its output.
        if (_process.WaitForExit(EndWithinMs))
            _process.WaitForExit();
        throw new InvalidOperationException(_complaints.ToString().Trim());
    }

#if NET
    [DllImport("libc")]
    private static extern int chmod(byte[] path, uint mode);
#endif
}
