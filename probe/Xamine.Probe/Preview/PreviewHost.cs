using System.Diagnostics.CodeAnalysis;
using System.Globalization;
using System.Reflection;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Preview;

/// <summary>
/// Runs instead of the app's <c>Main</c>. The process is the app's own, so it has the app's runtime, framework
/// and packages.
/// </summary>
internal static class PreviewHost
{
    private const string FrameworkVariable = "XAMINE_PREVIEW_FRAMEWORK";
    private const string HostVariable = "XAMINE_PREVIEW_HOST";
    private const string IdleVariable = "XAMINE_PREVIEW_IDLE_SECONDS";

    public static bool IsWanted => Environment.GetEnvironmentVariable(FrameworkVariable) is { Length: > 0 };

    [DoesNotReturn]
    public static void Run(ProbeConfig config)
    {
        var name = Environment.GetEnvironmentVariable(FrameworkVariable) ?? "";
        Environment.SetEnvironmentVariable(FrameworkVariable, null);
        // On Windows, other processes see only the variables that are set now.
        Environment.SetEnvironmentVariable(HostVariable, "1");
        Bootstrap.HideFromChildren();
        Bootstrap.Report(config, () =>
        {
            var framework = Assembly.Load(name);
            if (AdapterLoader.Load(framework) is not { } entry)
                return Bootstrap.Unsupported(framework);
            if (entry.GetType().Assembly.CreateInstance("Xamine.Probe.PreviewAdapter") is not IPreviewAdapter preview)
                return Bootstrap.Unsupported(framework);
            entry.Prepare();
            AppAssemblies.Load();
            void Serve() => Bootstrap.Report(config, () => Bootstrap.Serve(config, new Entry(entry, preview)));
            preview.Run(ready: () => Workers.Run(Serve));
            return null;
        });
        Environment.Exit(0);
    }

    private static TimeSpan IdleTimeout()
    {
        var text = Environment.GetEnvironmentVariable(IdleVariable);
        var isNumber = double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out var seconds);
        return TimeSpan.FromSeconds(isNumber && seconds is > 0 and < 1e6 ? seconds : 600);
    }

    private sealed class Entry(IAdapterEntry adapter, IPreviewAdapter preview) : IAdapterEntry
    {
        public bool IsUiRunning => true;

        public void Prepare()
        {
        }

        public IUiService Start(ProbeSession session) =>
            new PreviewService(() => adapter.Start(session), preview, session.Changes, IdleTimeout());
    }
}
