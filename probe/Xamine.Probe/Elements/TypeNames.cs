namespace Xamine.Probe.Elements;

public static class TypeNames
{
    /// <summary>The name as a selector has it: without namespace or generic arguments.</summary>
    public static string Plain(Type type) => type.Name.Split('`')[0];

    /// <summary>The name as C# has it, without namespaces.</summary>
    public static string Display(Type type)
    {
        if (Nullable.GetUnderlyingType(type) is { } inner)
            return Display(inner) + "?";
        return type.IsGenericType ? $"{Plain(type)}<{string.Join(", ", type.GetGenericArguments().Select(Display))}>" : type.Name;
    }

    internal static IEnumerable<string> Lineage(Type type)
    {
        for (var current = type; current is not null && current != typeof(object); current = current.BaseType)
            yield return Plain(current);
    }
}
