using System.Collections.Concurrent;
using System.Reflection.PortableExecutable;
using Microsoft.CodeAnalysis;

namespace Xamine.Deltas.Build;

/// <summary>Turns the compiler's references into those of a solution, in which projects share assemblies.</summary>
internal sealed class References(IReadOnlyDictionary<string, ProjectId> projectsByOutput)
{
    private readonly ConcurrentDictionary<string, PortableExecutableReference> _assemblies = new();

    public (List<ProjectReference> Projects, List<MetadataReference> Assemblies) Resolve(
        IEnumerable<CommandLineReference> references, string folder)
    {
        var (projects, assemblies) = (new List<ProjectReference>(), new List<MetadataReference>());
        foreach (var reference in references.Distinct())
        {
            var (path, properties) = (Path.GetFullPath(reference.Reference, folder), reference.Properties);
            if (projectsByOutput.TryGetValue(path, out var project))
            {
                projects.Add(new ProjectReference(project, properties.Aliases, properties.EmbedInteropTypes));
                continue;
            }
            var assembly = _assemblies.GetOrAdd(path, Open);
            assemblies.Add(assembly.WithProperties(properties));
        }
        return (projects, assemblies);
    }

    /// <summary>A mapped file saves memory, but on Windows no build could replace it.</summary>
    private static PortableExecutableReference Open(string file)
    {
        var options = OperatingSystem.IsWindows() ? PEStreamOptions.PrefetchMetadata : PEStreamOptions.Default;
        var module = ModuleMetadata.CreateFromStream(File.OpenRead(file), options);
        return AssemblyMetadata.Create(module).GetReference(filePath: file);
    }
}
