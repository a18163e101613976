namespace Xamine.Probe.Elements;

public static class TypeNames
{
    /// <summary>Returns the name that selectors use, without namespace or generic arguments.</summary>
    public static string Plain(Type type) => type.Name.Split('`')[0];

    /// <summary>Returns the name as C# writes it, without namespaces.</summary>
    public static string Display(Type type)
    {
        if (Nullable.GetUnderlyingType(type) is { } inner)
            return Display(inner) + "?";
        return type.IsGenericType
            ? $"{Plain(type)}<{string.Join(", ", type.GetGenericArguments().Select(Display))}>"
            : type.Name;
    }

    internal static IEnumerable<string> SelfAndBases(Type type)
    {
        for (var current = type; current is not null && current != typeof(object); current = current.BaseType)
            yield return Plain(current);
    }
}
