using System.Reflection;

namespace Xamine.Probe.Hosting;

/// <summary>Finds the session that this process is to serve, and starts the probe once there is a UI.</summary>
internal static class Bootstrap
{
    private const string ConfigVariable = "XAMINE_PROBE_CONFIG";
    private const string HooksVariable = "DOTNET_STARTUP_HOOKS";
    private static readonly object Gate = new();
    private static Server? _server;
    private static bool _hasStarted;

    public static string Folder { get; } = Path.GetDirectoryName(typeof(Bootstrap).Assembly.Location) ?? "";

    public static void Start()
    {
        // An attach cannot pass an argument, so its settings are in a file beside the probe.
        var attachFile = Path.Combine(Folder, "attach", $"{RunFolder.ProcessId}.json");
        // Under Wine, each prefix gives out the same ids, so a starting app must not take the file of another.
        var isLaunching = !_hasStarted && Environment.GetEnvironmentVariable(ConfigVariable) is { Length: > 0 }
            && Environment.GetEnvironmentVariable(HooksVariable) is { Length: > 0 };
        _hasStarted = true;
        if (!isLaunching && File.Exists(attachFile))
        {
            var config = RunFolder.ReadConfig(attachFile);
            HeldFiles.Delete(attachFile);
            Workers.Run(() => Report(config, () => Attach(config)));
        }
        else if (Environment.GetEnvironmentVariable(ConfigVariable) is { Length: > 0 } launchFile)
        {
#if NET
            if (Preview.PreviewHost.IsWanted)
                Preview.PreviewHost.Run(RunFolder.ReadConfig(launchFile));
#endif
            WhenFrameworkLoads(framework =>
            {
                var config = RunFolder.ReadConfig(launchFile);
                Report(config, () => Launch(config, framework));
            });
        }
    }

    /// <summary>Launchers, build tools and helpers inherit the hook. In them, this never fires.</summary>
    private static void WhenFrameworkLoads(Action<Assembly> start)
    {
        // The class that has Main is loaded before any hook runs, and it may derive from the framework's.
        if (AppDomain.CurrentDomain.GetAssemblies().FirstOrDefault(AdapterLoader.IsFramework) is { } loaded)
        {
            Workers.Run(() => start(loaded));
            return;
        }

        void OnLoad(object? sender, AssemblyLoadEventArgs e)
        {
            if (!AdapterLoader.IsFramework(e.LoadedAssembly))
                return;
            AppDomain.CurrentDomain.AssemblyLoad -= OnLoad;
            Workers.Run(() => start(e.LoadedAssembly));
        }

        AppDomain.CurrentDomain.AssemblyLoad += OnLoad;
    }

    private static ProbeStatus? Launch(ProbeConfig config, Assembly framework)
    {
        if (AdapterLoader.Load(framework) is not { } entry)
            return Unsupported(framework);
        entry.Prepare();
        WaitUntilRunning(entry, TimeSpan.MaxValue);
        if (!new RunFolder(config.Folder).TryClaim())
            return null;
        HideFromChildren();
        return Serve(config, entry);
    }

    private static ProbeStatus Attach(ProbeConfig config)
    {
        if (AppDomain.CurrentDomain.GetAssemblies().FirstOrDefault(AdapterLoader.IsFramework) is not { } framework)
            return new ProbeStatus { Outcome = StartOutcome.NoUi };
        if (AdapterLoader.Load(framework) is not { } entry)
            return Unsupported(framework);
        return WaitUntilRunning(entry, TimeSpan.FromSeconds(2))
            ? Serve(config, entry)
            : new ProbeStatus { Outcome = StartOutcome.NoUi };
    }

    public static ProbeStatus Unsupported(Assembly framework) =>
        new() { Outcome = StartOutcome.UnsupportedFramework, Detail = AdapterLoader.Describe(framework) };

    private static bool WaitUntilRunning(IAdapterEntry entry, TimeSpan limit)
    {
        var waited = System.Diagnostics.Stopwatch.StartNew();
        while (!entry.IsUiRunning)
        {
            if (waited.Elapsed > limit)
                return false;
            Thread.Sleep(waited.Elapsed.TotalSeconds < 10 ? 5 : 250);
        }
        return true;
    }

    public static ProbeStatus Serve(ProbeConfig config, IAdapterEntry entry)
    {
        lock (Gate)
        {
            // A session whose folder was deleted can never be reached again.
            if (_server is { IsListening: true } running && Directory.Exists(running.Folder))
                return new ProbeStatus { Outcome = StartOutcome.AlreadyServing, Detail = running.Folder };
            _server?.Dispose();
            _server = Server.Start(config, entry);
            return new ProbeStatus { Outcome = StartOutcome.Ready, Port = _server.Port };
        }
    }

    public static void HideFromChildren()
    {
        var own = typeof(Bootstrap).Assembly.Location;
        var others = (Environment.GetEnvironmentVariable(HooksVariable) ?? "")
            .Split(Path.PathSeparator).Where(hook => hook.Length > 0 && hook != own).ToArray();
        Environment.SetEnvironmentVariable(
            HooksVariable, others.Length > 0 ? string.Join(Path.PathSeparator.ToString(), others) : null);
        Environment.SetEnvironmentVariable(ConfigVariable, null);
    }

    public static void Report(ProbeConfig config, Func<ProbeStatus?> start)
    {
        ProbeStatus? status;
        try
        {
            status = start();
        }
        catch (Exception exception)
        {
            status = new ProbeStatus { Outcome = StartOutcome.Failed, Detail = exception.ToString() };
        }
        if (status is not null)
            new RunFolder(config.Folder).WriteStatus(status);
    }
}
