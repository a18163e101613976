using System.Reflection;

namespace Xamine.Probe.Hosting;

/// <summary>Loads the adapter that was built for the app's UI framework.</summary>
internal static class AdapterLoader
{
#if NET
    // A loaded assembly stays for good, so each session must not bring its own.
    private static Assembly? _loaded;

#endif
    public static bool IsFramework(Assembly assembly) =>
        assembly.FullName?.Split(',')[0] is "Avalonia.Controls" or "PresentationFramework";

    public static string Describe(Assembly framework) => $"Avalonia {framework.GetName().Version?.ToString(3)}";

    /// <summary>Null when no adapter fits this version.</summary>
    public static IAdapterEntry? Load(Assembly framework)
    {
        var name = framework.GetName().Version switch
        {
            _ when framework.GetName().Name == "PresentationFramework" => "Xamine.Probe.Wpf",
            { Major: 11, Minor: >= 3 } => "Xamine.Probe.Avalonia11",
            { Major: 12 } => "Xamine.Probe.Avalonia12",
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
}
