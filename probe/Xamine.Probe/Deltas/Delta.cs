#if NET
using System.Reflection;
using System.Reflection.Metadata;
using System.Runtime.CompilerServices;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Deltas;

/// <summary>One change to one assembly, which may be loaded later, or several times.</summary>
internal sealed class Delta(ModuleDelta delta, RunFolder folder)
{
    private readonly Guid _moduleId = Guid.Parse(delta.ModuleId);
    private readonly byte[] _metadata = File.ReadAllBytes(folder.PathOf(delta.Files + ".meta"));
    private readonly byte[] _code = File.ReadAllBytes(folder.PathOf(delta.Files + ".il"));
    private readonly ConditionalWeakTable<Assembly, Delta> _changed = [];

    public string AssemblyName => delta.AssemblyName;

    public byte[] Symbols { get; } = File.ReadAllBytes(folder.PathOf(delta.Files + ".pdb"));

    public bool HasNameOf(Assembly assembly) => !assembly.IsDynamic && assembly.GetName().Name == AssemblyName;

    public bool IsFor(Assembly assembly) => !assembly.IsDynamic && assembly.ManifestModule.ModuleVersionId == _moduleId;

    /// <summary>An assembly that loads during an update is both listed and announced, and must change once.</summary>
    public void ApplyTo(Assembly assembly)
    {
        if (_changed.TryGetValue(assembly, out _))
            return;
        _changed.Add(assembly, this);
        MetadataUpdater.ApplyUpdate(assembly, _metadata, _code, Symbols);
    }

    public List<Type> UpdatedTypes(Assembly assembly)
    {
        var types = new List<Type>();
        foreach (var token in delta.UpdatedTypes)
        {
            try
            {
                types.Add(assembly.ManifestModule.ResolveType((int)token));
            }
            catch (Exception exception) when (exception is TypeLoadException or IOException or ArgumentException)
            {
                // A class that cannot be loaded has no objects, and is in no cache.
            }
        }
        return types;
    }

    public void InitializeStatics(Assembly assembly)
    {
        const BindingFlags Static = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static;
        foreach (var initializer in delta.Initializers)
        {
            var type = assembly.GetType(initializer.TypeName, throwOnError: true)!;
            RuntimeHelpers.RunClassConstructor(type.TypeHandle);
            if (initializer.Method == ConstructorInfo.TypeConstructorName)
                Run(type.TypeInitializer!);
            else
                type.GetMethod(initializer.Method, Static)!.Invoke(null, null);
        }
    }

    /// <summary>Reflection does not run a static constructor twice.</summary>
    private static void Run(ConstructorInfo constructor) =>
        ((Action)Activator.CreateInstance(typeof(Action), null, constructor.MethodHandle.GetFunctionPointer())!)();
}
#endif
