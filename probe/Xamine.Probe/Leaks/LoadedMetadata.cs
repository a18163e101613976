using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;

namespace Xamine.Probe.Leaks;

/// <summary>Finds what a dump names in the metadata, because reflection would load every class.</summary>
internal sealed class LoadedMetadata
{
    private readonly Assembly _assembly;
    private readonly MetadataReader _metadata;

    private LoadedMetadata(Assembly assembly, MetadataReader metadata) => (_assembly, _metadata) = (assembly, metadata);

    /// <summary>The app's own assemblies come first.</summary>
    public static List<LoadedMetadata> OfAll() =>
    [
        .. AppDomain.CurrentDomain.GetAssemblies()
            .OrderByDescending(Symbols.AppCode.Has).Select(Of).OfType<LoadedMetadata>(),
    ];

    public bool Uses(Assembly other) => _assembly == other || _metadata.AssemblyReferences.Any(each =>
        _metadata.StringComparer.Equals(_metadata.GetAssemblyReference(each).Name, other.GetName().Name!));

    public bool IsApp => Symbols.AppCode.Has(_assembly);

    /// <summary>A type handle from a client could crash the runtime, so this goes by token and name.</summary>
    public Type? Find(DumpedType type)
    {
        var row = (int)(type.Token & 0xFFFFFF);
        if (row == 0 || row > _metadata.TypeDefinitions.Count)
            return null;
        var handle = MetadataTokens.TypeDefinitionHandle(row);
        var definition = _metadata.GetTypeDefinition(handle);
        var (space, name) = (_metadata.GetString(definition.Namespace), _metadata.GetString(definition.Name));
        var isNamed = type.Name == (space.Length == 0 ? name : $"{space}.{name}")
            || (definition.IsNested && type.Name.EndsWith($"+{name}", StringComparison.Ordinal));
        return isNamed ? Load(() => _assembly.ManifestModule.ResolveType(MetadataTokens.GetToken(handle))) : null;
    }

    public IEnumerable<FieldInfo> StaticFields(string name) =>
        from handle in _metadata.FieldDefinitions
        let definition = _metadata.GetFieldDefinition(handle)
        where (definition.Attributes & (FieldAttributes.Static | FieldAttributes.Literal)) == FieldAttributes.Static
            && _metadata.StringComparer.Equals(definition.Name, name)
        let field = Load(() => _assembly.ManifestModule.ResolveField(MetadataTokens.GetToken(handle)))
        where field is not null && Load(() => field.FieldType) is not null
        select field;

    /// <summary>Lists the generic classes that its code names with all their arguments.</summary>
    public IEnumerable<Type> GenericClasses() =>
        from row in Enumerable.Range(1, _metadata.GetTableRowCount(TableIndex.TypeSpec))
        let token = MetadataTokens.GetToken(MetadataTokens.TypeSpecificationHandle(row))
        let type = Load(() => _assembly.ManifestModule.ResolveType(token))
        where type is { IsConstructedGenericType: true, ContainsGenericParameters: false }
        select type;

    private static unsafe LoadedMetadata? Of(Assembly assembly) =>
        assembly.TryGetRawMetadata(out var start, out var length) ? new(assembly, new(start, length)) : null;

    private static TMember? Load<TMember>(Func<TMember?> resolve) where TMember : MemberInfo
    {
        try
        {
            return resolve();
        }
        catch (Exception exception)
            when (exception is ArgumentException or IOException or TypeLoadException or BadImageFormatException)
        {
            return null;
        }
    }
}
