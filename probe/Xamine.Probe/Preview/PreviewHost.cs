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
    private const string IdleVariable = "XAMINE_PREVIEW_IDLE_SECONDS";

    public static bool IsWanted => Environment.GetEnvironmentVariable(FrameworkVariable) is { Length: > 0 };

    [DoesNotReturn]
    public static void Run(ProbeConfig config)
    {
        var name = Environment.GetEnvironmentVariable(FrameworkVariable) ?? "";
        Environment.SetEnvironmentVariable(FrameworkVariable, null);
        Bootstrap.HideFromChildren();
        Bootstrap.Report(config, () =>
        {
            var framework = Assembly.Load(name);
            if (AdapterLoader.Load(framework) is not { } entry || entry.GetType().Assembly.CreateInstance("Xamine.Probe.PreviewAdapter") is not IPreviewAdapter preview)
                return Bootstrap.Unsupported(framework);
            entry.Prepare();
            AppAssemblies.Load();
            preview.Run(() => Workers.Run(() => Bootstrap.Report(config, () => Bootstrap.Serve(config, new Entry(entry, preview)))));
            return null;
        });
        Environment.Exit(0);
    }

    private static TimeSpan IdleTimeout => TimeSpan.FromSeconds(
        double.TryParse(Environment.GetEnvironmentVariable(IdleVariable), NumberStyles.Float, CultureInfo.InvariantCulture, out var seconds) && seconds is > 0 and < 1e6
            ? seconds
            : 600);

    private sealed class Entry(IAdapterEntry adapter, IPreviewAdapter preview) : IAdapterEntry
    {
        public bool IsUiRunning => true;

        public void Prepare()
        {
        }

        public IUiService Start(ProbeSession session) => new PreviewService(() => adapter.Start(session), preview, IdleTimeout);
    }
}
