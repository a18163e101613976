using System.Collections.Concurrent;
using System.Reflection;
using System.Runtime.Loader;
using Microsoft.CodeAnalysis;

namespace Xamine.Deltas.Build;

/// <summary>Gives the generators of each folder a context of their own, as the compiler does.</summary>
internal sealed class GeneratorLoader(Func<string, bool> isRebuilt) : IAnalyzerAssemblyLoader
{
    private readonly ConcurrentDictionary<string, string> _pathsByName = new();
    private readonly Dictionary<string, AssemblyLoadContext> _contexts = [];
    private readonly Dictionary<string, Assembly> _loaded = [];

    public void AddDependencyLocation(string fullPath) =>
        _pathsByName[Path.GetFileNameWithoutExtension(fullPath)] = fullPath;

    public Assembly LoadFromPath(string fullPath)
    {
        lock (_loaded)
        {
            if (_loaded.TryGetValue(fullPath, out var known))
                return known;
            var context = ContextOf(Path.GetDirectoryName(fullPath)!);
            // On Windows, a loaded file could not be replaced by the next build.
            return _loaded[fullPath] = isRebuilt(fullPath)
                ? context.LoadFromStream(new MemoryStream(File.ReadAllBytes(fullPath)))
                : context.LoadFromAssemblyPath(fullPath);
        }
    }

    private AssemblyLoadContext ContextOf(string folder)
    {
        if (_contexts.TryGetValue(folder, out var context))
            return context;
        context = new AssemblyLoadContext(folder);
        context.Resolving += (_, name) =>
        {
            var beside = Path.Combine(folder, name.Name + ".dll");
            var path = File.Exists(beside) ? beside : _pathsByName.GetValueOrDefault(name.Name ?? "");
            return path is null ? null : LoadFromPath(path);
        };
        return _contexts[folder] = context;
    }
}
