using System.Reflection;

namespace Xamine.Probe.Leaks;

/// <summary>Follows a dump's path through the live objects, which have the fields that the dump lacks.</summary>
internal sealed class PathSearch(NamePathCall call, HashSet<object> inUse)
{
    private const BindingFlags Declared =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    private const int MaxReferences = 5_000_000;
    private readonly Dictionary<Type, FieldInfo[]> _fields = [];
    private int _references;

    /// <summary>Returns the whole path, or else its longest start.</summary>
    public List<Link> Find()
    {
        List<Link> best = [];
        foreach (var field in StaticFields.Readable(call, hasMatch: () => best.Count > 0))
        {
            if (Follow(new Link(null, field, field.GetValue(null))) is { } found && found.Count > best.Count)
                best = found;
            if (best.Count == call.Types.Count)
                break;
        }
        return best;
    }

    private List<Link> Follow(Link root)
    {
        List<Link> level = [root], reached = [];
        foreach (var (type, index) in call.Types.Select((type, index) => (type, index)))
        {
            var isLast = index == call.Types.Count - 1;
            var seen = new HashSet<object>(ReferenceEqualityComparer.Instance);
            level = [.. (index == 0 ? level : level.SelectMany(LinksFrom)).Where(link => link.Value is { } value
                && (ulong)value.GetType().TypeHandle.Value == type
                && !(isLast && inUse.Contains(value))
                && seen.Add(value))];
            if (level.Count == 0)
                break;
            reached = level;
        }
        var path = new List<Link>();
        // The last of a list or of an event's handlers is the one that the latest round has added.
        for (var link = reached.LastOrDefault(); link is not null; link = link.Previous)
            path.Add(link);
        path.Reverse();
        return path;
    }

    private IEnumerable<Link> LinksFrom(Link holder) => (holder.Value switch
    {
        object?[] array => array.Select(value => new Link(holder, null, value)),
        Array array when FieldsOf(array.GetType().GetElementType()!).Length > 0 =>
            array.Cast<object?>().SelectMany(value => LinksIn(value, holder)),
        var value => LinksIn(value, holder),
    }).TakeWhile(_ => ++_references < MaxReferences);

    /// <summary>A reference in a struct counts as one of the field that has the struct.</summary>
    private IEnumerable<Link> LinksIn(object? owner, Link holder) =>
        from field in owner is null ? [] : FieldsOf(owner.GetType())
        let value = field.GetValue(owner)
        from link in field.FieldType.IsValueType ? LinksIn(value, holder) : [new Link(holder, field, value)]
        select link with { Field = field };

    private FieldInfo[] FieldsOf(Type type)
    {
        if (_fields.TryGetValue(type, out var known))
            return known;
        var all = new List<FieldInfo>();
        for (var current = type; current is { IsPrimitive: false, IsEnum: false }; current = current.BaseType)
            all.AddRange(current.GetFields(Declared));
        return _fields[type] = [.. all.Where(field => field.FieldType is { IsPrimitive: false, IsPointer: false })];
    }

    /// <summary>An object, and the field that holds it. An element of an array has no field.</summary>
    internal sealed record Link(Link? Previous, FieldInfo? Field, object? Value);
}
