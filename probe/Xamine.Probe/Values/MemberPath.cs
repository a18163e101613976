using System.Collections;
using System.Globalization;
using System.Reflection;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Values;

/// <summary>Reads a path such as <c>Customer.Lines[0].Name</c> from a data item, without binding to it.</summary>
public sealed class MemberPath(string path)
{
    private const BindingFlags Instance = BindingFlags.Public | BindingFlags.Instance;
    private readonly string[] _steps = StepsOf(path);
    private readonly Dictionary<Type, Dictionary<string, PropertyInfo?>> _properties = [];

    public static string[] StepsOf(string path) =>
        path.Replace("[", ".[").Split(['.'], StringSplitOptions.RemoveEmptyEntries);

    public static IEnumerable<PropertyInfo> ReadableProperties(Type type) =>
        type.GetProperties(Instance)
            .Where(property => property.GetMethod is { IsPublic: true } && property.GetIndexParameters().Length == 0);

    public static PropertyInfo? Find(Type type, string name) =>
        ReadableProperties(type).FirstOrDefault(property => property.Name == name);

    /// <summary>Whether reading the member would wait for a task, or create a lazy value.</summary>
    public static bool IsPending(object owner, string member) => member switch
    {
        "Result" when owner is Task task => !task.IsCompleted,
        "Result" when owner.GetType().Name == "ValueTask`1" => new MemberPath("IsCompleted").Read(owner) is false,
        "Value" when owner.GetType().Name == "Lazy`1" => new MemberPath("IsValueCreated").Read(owner) is false,
        _ => false,
    };

    /// <summary>The names that a binding could use.</summary>
    public static List<string> MemberNames(Type type) =>
        [.. ReadableProperties(type).Select(property => property.Name).Distinct().Take(500)];

    /// <summary>Returns what the member's getter throws, or null.</summary>
    public static Exception? ThrownBy(object source, string member)
    {
        try
        {
            if (!IsPending(source, member))
                Find(source.GetType(), member)?.GetValue(source);
            return null;
        }
        catch (TargetInvocationException thrown)
        {
            return thrown.InnerException;
        }
    }

    /// <exception cref="MissingMemberException">A step names no member.</exception>
    public object? Read(object? item)
    {
        foreach (var step in _steps)
        {
            if (item is null)
                return null;
            if (IsPending(item, step))
                return Pending.Value;
            item = step[0] == '['
                ? Index(item, step.Trim('[', ']'))
                : (Property(item.GetType(), step) ?? throw Missing(item, step)).GetValue(item);
        }
        return item;
    }

    /// <summary>The declared type at the end of the path, found without running a getter.</summary>
    public Type? DeclaredType(Type itemType)
    {
        var type = itemType;
        foreach (var step in _steps)
            type = type is null ? null : Property(type, step)?.PropertyType;
        return type;
    }

    private static MissingMemberException Missing(object item, string step) =>
        new($"{TypeNames.Display(item.GetType())} has no {step}");

    private static object? Index(object item, string key)
    {
        var isNumber = int.TryParse(key, NumberStyles.None, CultureInfo.InvariantCulture, out var index);
        if (isNumber && item is IList list)
            return index < list.Count ? list[index] : null;
        if (isNumber && item.GetType().GetProperty("Item", [typeof(int)]) is { } byNumber)
            return byNumber.GetValue(item, [index]);
        return (item.GetType().GetProperty("Item", [typeof(string)]) ?? throw Missing(item, "indexer"))
            .GetValue(item, [key]);
    }

    private PropertyInfo? Property(Type type, string name)
    {
        if (!_properties.TryGetValue(type, out var known))
            _properties[type] = known = [];
        if (!known.TryGetValue(name, out var property))
            known[name] = property = Find(type, name);
        return property;
    }
}
