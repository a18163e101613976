using System.Collections;
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;
using Xamine.Probe.Elements;
using Xamine.Probe.Values;

namespace Xamine.Probe.Preview;

/// <summary>Reads JSON into view models. A serialiser cannot, as they need services and have read-only lists.</summary>
internal sealed class JsonObjects(string json, StubFactory stubs)
{
    private static readonly JsonSerializerOptions Plain = new()
    {
        Converters = { new JsonStringEnumConverter(), new BooleanText() },
        NumberHandling = JsonNumberHandling.AllowReadingFromString,
    };

    private readonly JsonNode? _root = JsonNode.Parse(json, new JsonNodeOptions { PropertyNameCaseInsensitive = true });

    public object Make(Type type) => Read(_root, type, "$") ?? throw Refusal("$", "is null");

    public void Fill(object target) =>
        Fill(target, _root as JsonObject ?? throw Refusal("$", "is not an object"), "$", []);

    private static ProbeException Refusal(string path, string why) =>
        new(ErrorCode.InvalidArgument, $"in the data, {path} {why}");

    private static ProbeException UnknownMember(string path, Type type, List<PropertyInfo> properties)
    {
        var names = string.Join(", ", properties.Select(each => each.Name).Take(20));
        return Refusal(path, $"is not a member of {TypeNames.Display(type)}, which has {names}");
    }

    /// <summary>Some programs write every number with a point.</summary>
    private static JsonNode? AsWholeNumber(JsonNode? node, Type type) =>
        Type.GetTypeCode(Nullable.GetUnderlyingType(type) ?? type) is >= TypeCode.SByte and <= TypeCode.UInt64
        && node is JsonValue && node.ToString() is var text && text.EndsWith(".0", StringComparison.Ordinal)
            ? JsonValue.Create(text[..^2])
            : node;

    private static void Set(object target, PropertyInfo property, object? value) =>
        property.SetValue(target, value, BindingFlags.DoNotWrapExceptions, null, null, null);

    private static Type? ItemTypeOf(Type type) =>
        type.GetInterfaces().Append(type)
            .FirstOrDefault(each => each.IsGenericType && each.GetGenericTypeDefinition() == typeof(IEnumerable<>))
            ?.GenericTypeArguments[0];

    private object? Read(JsonNode? node, Type type, string path)
    {
        if (node is JsonObject members && !type.IsAssignableTo(typeof(IEnumerable)) && type != typeof(object))
        {
            var own = Nullable.GetUnderlyingType(type) ?? type;
            var made = stubs.Construct(own, parameter => Read(members[parameter.Name ?? ""], parameter, path));
            var parameters = own.GetConstructors().SelectMany(constructor => constructor.GetParameters());
            var names = parameters.Select(parameter => parameter.Name ?? "");
            Fill(made, members, path, names.ToHashSet(StringComparer.OrdinalIgnoreCase));
            return made;
        }

        if (node is JsonArray items && ItemTypeOf(type) is { } itemType)
        {
            var listType = type.IsInterface || type.IsArray ? typeof(List<>).MakeGenericType(itemType) : type;
            var list = (IList)Activator.CreateInstance(listType)!;
            Refill(list, items, itemType, path);
            return type.IsArray ? new ArrayList(list).ToArray(itemType) : list;
        }

        try
        {
            return node is JsonValue && (type == typeof(string) || type == typeof(object))
                ? node.ToString()
                : AsWholeNumber(node, type).Deserialize(type, Plain);
        }
        catch (Exception wrong) when (wrong is JsonException or NotSupportedException)
        {
            throw Refusal(path, $"is not a valid {TypeNames.Display(type)}");
        }
    }

    private object? Read(JsonNode? node, ParameterInfo parameter, string path) =>
        node is null ? null : Read(node, parameter.ParameterType, $"{path}.{parameter.Name}");

    private void Fill(object target, JsonObject members, string path, HashSet<string> arguments)
    {
        var properties = MemberPath.ReadableProperties(target.GetType()).ToList();
        foreach (var (name, value) in members)
        {
            var property = properties.Find(each => each.Name.Equals(name, StringComparison.OrdinalIgnoreCase));
            var own = $"{path}.{name}";
            if (property?.SetMethod is not null)
                Set(target, property, Read(value, property.PropertyType, own));
            else if (arguments.Contains(name))
                continue;
            else if (property is null)
                throw UnknownMember(own, target.GetType(), properties);
            else if (value is JsonArray items && property.GetValue(target) is IList { IsFixedSize: false } list)
                Refill(list, items, ItemTypeOf(list.GetType()) ?? typeof(object), own);
            else if (value is JsonObject inner && property.GetValue(target) is { } part)
                Fill(part, inner, own, []);
            else
                throw Refusal(own, "cannot be set");
        }
    }

    private void Refill(IList list, JsonArray items, Type itemType, string path)
    {
        list.Clear();
        for (var index = 0; index < items.Count; index++)
            list.Add(Read(items[index], itemType, $"{path}[{index}]"));
    }
}
