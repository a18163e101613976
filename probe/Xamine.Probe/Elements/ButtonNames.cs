using System.Runtime.CompilerServices;

namespace Xamine.Probe.Elements;

/// <summary>The words by which a button with no text can be known.</summary>
public static class ButtonNames
{
    /// <summary>A button's picture is among its first few parts.</summary>
    public const int MaxParts = 24;

    private static readonly ConditionalWeakTable<object, StrongBox<string?>> ResourceKeys = new();

    /// <summary>The glyphs of an icon font are in the private use areas, the higher of which need surrogates.</summary>
    public static bool IsReadable(string? text) =>
        text is not null && text.Any(c => !char.IsWhiteSpace(c) && c is < '\uDB80' or > '\uF8FF');

    public static string? OfSymbol(object? symbol) =>
        symbol is Enum or string && symbol.ToString() is { Length: <= 60 } name && IsReadable(name) ? name : null;

    /// <summary>Returns the file's name without its folders, query and extension.</summary>
    public static string? OfFile(string? address)
    {
        if (address is null || address.StartsWith("data:", StringComparison.Ordinal))
            return null;
        var file = address.Split('?', '#')[0].Split('/', '\\').Last();
        return OfSymbol(file.LastIndexOf('.') is > 0 and var dot ? file.Remove(dot) : file);
    }

    /// <summary>Searching the dictionaries is slow, so each picture is looked for once.</summary>
    public static string? OfResource(object picture, Func<object, string?> findKey) =>
        ResourceKeys.GetValue(picture, own => new StrongBox<string?>(findKey(own))).Value;

    /// <summary>A lambda has only a name that the compiler made.</summary>
    public static string? OfHandler(IEnumerable<Delegate?> handlers, Func<Type, bool> isFrameworkType) => handlers
        .Select(handler => handler?.Method)
        .FirstOrDefault(method => method?.DeclaringType is { } owner && !isFrameworkType(owner)
            && owner.Namespace?.StartsWith("Xamine.Probe", StringComparison.Ordinal) != true
            && !method.Name.Contains('<'))?.Name;
}
