using System.Reflection;

namespace Xamine.Probe.Hosting;

/// <summary>Loads the adapter that was built for the app's UI framework.</summary>
internal static class AdapterLoader
{
#if NET
    // An assembly cannot be unloaded, so all sessions share one copy.
    private static Assembly? _loaded;

#endif
    public static bool IsFramework(Assembly assembly) => FrameworkName(assembly) is not null;

    public static string Describe(Assembly framework) =>
        $"{FrameworkName(framework) ?? framework.GetName().Name} {framework.GetName().Version?.ToString(3)}";

    /// <summary>Returns null when no adapter fits this version.</summary>
    public static IAdapterEntry? Load(Assembly framework)
    {
        var version = framework.GetName().Version;
        var name = FrameworkName(framework) switch
        {
            "WPF" => "Xamine.Probe.Wpf",
            "Avalonia" when version is { Major: 11, Minor: >= 2 } => "Xamine.Probe.Avalonia11",
            "Avalonia" when version is { Major: 12 } => "Xamine.Probe.Avalonia12",
            _ => null,
        };
        if (name is null)
            return null;
        var path = Path.Combine(Bootstrap.Folder, name + ".dll");
#if NET
        var adapter = _loaded ??= new AdapterLoadContext(framework).LoadFromAssemblyPath(path);
#else
        var adapter = Assembly.LoadFrom(path);
#endif
        return (IAdapterEntry?)adapter.CreateInstance("Xamine.Probe.AdapterEntry");
    }

    private static string? FrameworkName(Assembly assembly) => assembly.FullName?.Split(',')[0] switch
    {
        "Avalonia.Controls" => "Avalonia",
        "PresentationFramework" => "WPF",
        _ => null,
    };
}
