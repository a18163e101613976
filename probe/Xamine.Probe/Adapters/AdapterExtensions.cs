namespace Xamine.Probe.Adapters;

/// <summary>Queries on an element's ancestors and descendants, which are the same for every framework.</summary>
public static class AdapterExtensions
{
    public static IEnumerable<T> SelfAndAncestors<T>(this IElementTree<T> tree, T element) where T : class
    {
        for (var current = element; current is not null; current = tree.Parent(current))
            yield return current;
    }

    /// <summary>The roots and all that is drawn under them, each parent before its children.</summary>
    public static IEnumerable<T> Descendants<T>(this IElementTree<T> tree, IReadOnlyList<T> roots) where T : class
    {
        var pending = new List<T>(roots);
        for (var next = 0; next < pending.Count; next++)
        {
            yield return pending[next];
            tree.AddChildren(pending[next], TreeKind.Visual, pending);
        }
    }

#if NET
    /// <summary>Lists the elements of the visual and the logical tree. The second has what is not drawn now.</summary>
    internal static List<T> AllElements<T>(this IElementTree<T> tree) where T : class
    {
        var (elements, children) = (new List<T>(tree.Windows()), new List<T>());
        var seen = new HashSet<T>(elements, ReferenceEqualityComparer.Instance);
        for (var next = 0; next < elements.Count; next++)
        {
            children.Clear();
            tree.AddChildren(elements[next], TreeKind.Visual, children);
            tree.AddChildren(elements[next], TreeKind.Logical, children);
            elements.AddRange(children.Where(seen.Add));
        }
        return elements;
    }
#endif

    /// <summary>Returns null for an element that is in no open window.</summary>
    public static T? WindowOf<T>(this IElementTree<T> tree, T element) where T : class =>
        tree.SelfAndAncestors(element).FirstOrDefault(tree.IsOpenWindow);

    /// <summary>Whether none of the framework's own elements is at or under this one.</summary>
    public static bool HasOnlyProxies<T>(this IElementTree<T> tree, T element) where T : class =>
        tree.Descendants([element]).All(each => each is Proxies.IProxyElement<T>);

    public static bool IsInSecret<T>(this IElementTree<T> tree, T element) where T : class =>
        tree.SelfAndAncestors(element).Any(tree.HoldsSecret);

    /// <summary>A theme's parts have no position, so they take their nearest ancestor's.</summary>
    public static SourcePosition? NearestSource<T>(this IAdapter<T> adapter, T element) where T : class
    {
        foreach (var current in adapter.Tree.SelfAndAncestors(element))
        {
            if (adapter.Reader.OwnSource(current) is not { } source)
                continue;
            source.Inherited = current != element;
            return source;
        }
        return null;
    }

    /// <summary>Reads the named properties, or all of them. Every reply's properties are redacted here.</summary>
    public static List<PropertyFact> Properties<T>(
        this IAdapter<T> adapter, T element, IReadOnlyCollection<string>? names)
        where T : class
    {
        var facts = adapter.Reader.Properties(element, names, adapter.Tree.IsInSecret(element));
        IReadOnlyList<string>? secrets = null;
        foreach (var fact in facts.Where(fact => fact is { Name: not "Name", TypeName: "String" or "Object" }))
        {
            fact.Redacted |= Values.SecretText.IsIn(fact.Value, secrets ??= adapter.Tree.SecretTexts(element));
            fact.Value = fact.Redacted ? null : fact.Value;
        }
        return facts;
    }
}
