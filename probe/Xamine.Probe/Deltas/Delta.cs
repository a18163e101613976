#if NET
using System.Diagnostics;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Runtime.CompilerServices;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Deltas;

/// <summary>One change to one assembly, which may be loaded later, or several times.</summary>
internal sealed class Delta(ModuleDelta delta, RunFolder folder)
{
    private readonly Guid _moduleId = Guid.Parse(delta.ModuleId);
    private readonly byte[] _metadata = File.ReadAllBytes(folder.PathOf(delta.Files + ".meta"));
    private readonly byte[] _code = File.ReadAllBytes(folder.PathOf(delta.Files + ".il"));
    private readonly byte[] _symbols = File.ReadAllBytes(folder.PathOf(delta.Files + ".pdb"));
    private readonly ConditionalWeakTable<Assembly, Delta> _changed = [];

    public string AssemblyName => delta.AssemblyName;

    public bool HasNameOf(Assembly assembly) => !assembly.IsDynamic && assembly.GetName().Name == AssemblyName;

    public bool IsFor(Assembly assembly) => !assembly.IsDynamic && assembly.ManifestModule.ModuleVersionId == _moduleId;

    /// <summary>An assembly that loads during an update is both listed and announced, and must change once.</summary>
    public void ApplyTo(Assembly assembly)
    {
        if (_changed.TryGetValue(assembly, out _))
            return;
        _changed.Add(assembly, this);
        MetadataUpdater.ApplyUpdate(assembly, _metadata, _code, _symbols);
    }

    /// <summary>Returns null unless this delta has a body for the frame's method.</summary>
    public SourcePosition? PositionOf(StackFrame frame)
    {
        if (frame.GetMethod() is not { DeclaringType: not null } method || !IsFor(method.Module.Assembly))
            return null;
        using var provider = MetadataReaderProvider.FromPortablePdbStream(new MemoryStream(_symbols));
        var reader = provider.GetMetadataReader();
        // The symbols of a delta have rows only for its own methods, which the map lists in order.
        var wanted = MetadataTokens.MethodDefinitionHandle(method.MetadataToken).ToDebugInformationHandle();
        var row = reader.GetEditAndContinueMapEntries().ToList().IndexOf(wanted) + 1;
        if (row == 0)
            return null;
        var points = reader.GetMethodDebugInformation(MetadataTokens.MethodDebugInformationHandle(row))
            .GetSequencePoints()
            .Where(each => !each.IsHidden && each.Offset <= frame.GetILOffset());
        return points.ToList() is not [.., var point] ? null : new SourcePosition
        {
            File = reader.GetString(reader.GetDocument(point.Document).Name),
            Line = (uint)point.StartLine,
            Column = (uint)point.StartColumn,
        };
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
