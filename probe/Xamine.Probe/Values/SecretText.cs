using System.Collections.Concurrent;
using System.Reflection;

namespace Xamine.Probe.Values;

/// <summary>Finds secrets inside texts, and inside the objects whose ToString would print them.</summary>
public static class SecretText
{
    private const int ShortestPart = 4;
    private const int ComparedLength = 200;
    private const int MaxDepth = 3;
    private static readonly ConcurrentDictionary<Type, PropertyInfo[]> Printed = new();
    private static readonly ConcurrentDictionary<Type, PropertyInfo[]> Computed = new();

    /// <summary>An update may have added a secret member to any class.</summary>
    internal static void Forget()
    {
        Printed.Clear();
        Computed.Clear();
    }

    /// <summary>A short secret counts only as the whole text, since it would be found in others by chance.</summary>
    public static bool IsIn(string? text, IEnumerable<string> secrets) =>
        text is { Length: > 0 } && secrets.Any(secret => secret.Length < ShortestPart
            ? text == secret
            : text.IndexOf(Start(secret), StringComparison.OrdinalIgnoreCase) >= 0);

    /// <summary>Lists the secrets that the value's ToString could print, as a record's does.</summary>
    public static IEnumerable<string> Inside(object? value, Secrets secrets, int depth = MaxDepth) => value switch
    {
        null or string => [],
        Uri { IsAbsoluteUri: true, UserInfo: { Length: > 0 } login } when !secrets.IsOff => [login],
        _ when depth > 0 && Printed.GetOrAdd(value.GetType(), PrintedMembers) is { Length: > 0 } members =>
            InMembers(value, members, secrets, depth),
        _ => [],
    };

    /// <summary>
    /// Lists the secrets that the item's getters compute. A column that is a compiled function may show any of them.
    /// </summary>
    public static IEnumerable<string> ComputedBy(object? item, Secrets secrets) =>
        (item is null ? [] : Computed.GetOrAdd(item.GetType(), TextMembers))
            .Where(member => secrets.IsSecret(member.Name, member.PropertyType) && PureMethods.IsPure(member.GetMethod))
            .Select(member => MemberPath.ThrownBy(item!, member.Name) is null ? member.GetValue(item) : null)
            .OfType<string>();

    private static PropertyInfo[] TextMembers(Type type) =>
        [.. MemberPath.ReadableProperties(type).Where(member => member.PropertyType == typeof(string))];

    // The text may have been cut short.
    private static string Start(string secret) =>
        secret.Length > ComparedLength ? secret.Remove(ComparedLength) : secret;

    private static IEnumerable<string> InMembers(object owner, PropertyInfo[] members, Secrets secrets, int depth)
    {
        var isSecretEntry = owner.GetType().Name == "KeyValuePair`2"
            && new MemberPath("Key").Read(owner) is string key
            && secrets.IsSecret(key);
        foreach (var member in members)
        {
            var isSecret = secrets.IsSecret(member.Name, member.PropertyType)
                || secrets.IsGuarded(owner, member.Name)
                || (isSecretEntry && member.Name == "Value");
            if (!isSecret && (member.PropertyType == typeof(string) || member.PropertyType.IsPrimitive))
                continue;
            var value = member.GetValue(owner);
            var texts = isSecret && value is not null && ValueText.Scalar(value) is { } text
                ? [text]
                : Inside(value, secrets, depth - 1);
            foreach (var found in texts)
                yield return found;
        }
    }

    /// <summary>Only stored members are read, because any other getter could change the app.</summary>
    private static PropertyInfo[] PrintedMembers(Type type)
    {
        var printer = type.GetMethod(nameof(ToString), Type.EmptyTypes)?.DeclaringType;
        var isLibrary = printer?.Namespace?.Split('.')[0] is "System" or "Avalonia" or "MS";
        return (isLibrary && type.Name != "KeyValuePair`2") || type.IsEnum
            ? []
            : [.. MemberPath.ReadableProperties(type)
                .Where(each => isLibrary || PureMethods.ReturnsField(each.GetMethod))];
    }
}
