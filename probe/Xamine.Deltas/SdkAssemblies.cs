using System.Reflection;
using System.Runtime.Loader;

namespace Xamine.Deltas;

/// <summary>Loads Roslyn from the user's SDK, where only `dotnet watch` has the parts beyond the compiler.</summary>
internal static class SdkAssemblies
{
    private static string[] _folders = [];

    public static void ResolveFrom(string sdk)
    {
        var watch = Path.Combine(sdk, "DotnetTools", "dotnet-watch");
        var tools = Directory.Exists(watch)
            ? Directory.GetFiles(watch, "dotnet-watch.dll", SearchOption.AllDirectories)
            : [];
        _folders = [Path.Combine(sdk, "Roslyn", "bincore"), .. tools.Select(tool => Path.GetDirectoryName(tool)!), sdk];
        AssemblyLoadContext.Default.Resolving += (_, name) => Find(name.Name ?? "");
    }

    public static Assembly? Find(string name) =>
        _folders.Select(folder => Path.Combine(folder, name + ".dll")).FirstOrDefault(File.Exists) is { } file
            ? AssemblyLoadContext.Default.LoadFromAssemblyPath(file)
            : null;
}
