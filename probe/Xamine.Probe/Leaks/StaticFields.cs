using System.Reflection;

namespace Xamine.Probe.Leaks;

/// <summary>Finds the static fields that a root may be, since a dump has a field's name and not its class.</summary>
internal static class StaticFields
{
    private const BindingFlags Declared =
        BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    /// <summary>A read runs the class's static constructor, so this lists only classes where that has run.</summary>
    /// <param name="hasMatch">Says whether one of the fields so far has led along the path.</param>
    public static IEnumerable<FieldInfo> Readable(NamePathCall call, Func<bool> hasMatch)
    {
        var assemblies = LoadedMetadata.OfAll();
        return call.StaticField is { } name ? Named(name, call, assemblies, hasMatch) : OfGenericClasses(assemblies);
    }

    private static IEnumerable<FieldInfo> OfGenericClasses(List<LoadedMetadata> assemblies) =>
        from type in assemblies.Where(each => each.IsApp).SelectMany(each => each.GenericClasses())
        where Symbols.AppCode.Has(type.Assembly) && type.TypeInitializer is null
        from field in type.GetFields(Declared)
        select field;

    private static IEnumerable<FieldInfo> Named(
        string name, NamePathCall call, List<LoadedMetadata> assemblies, Func<bool> hasMatch)
    {
        var valueType = assemblies.Select(each => each.Find(call.ValueType)).FirstOrDefault(IsSome);
        var doubtful = new List<FieldInfo>();
        foreach (var field in assemblies.SelectMany(each => each.StaticFields(name)))
        {
            var (declared, owner) = (field.FieldType, field.DeclaringType!);
            var fits = (ulong)declared.TypeHandle.Value == call.Types[0]
                || (valueType is { ContainsGenericParameters: false }
                    ? valueType.IsAssignableTo(declared)
                    : !declared.IsSealed);
            if (!fits || owner.ContainsGenericParameters)
                continue;
            if (owner.TypeInitializer is null || call.Neighbors.Exists(each => IsSome(owner.GetField(each, Declared))))
                yield return field;
            else
                doubtful.Add(field);
        }
        // No other field is left that could have the value.
        if (!hasMatch() && doubtful is [var only])
            yield return only;
    }

    private static bool IsSome(MemberInfo? member) => member is not null;
}
