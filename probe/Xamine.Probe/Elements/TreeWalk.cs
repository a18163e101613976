using System.Collections;
using Xamine.Probe.Adapters;
using Xamine.Probe.Proxies;

namespace Xamine.Probe.Elements;

/// <summary>One read of the tree. It keeps its own stack, so no depth can overflow the app's.</summary>
internal sealed class TreeWalk<T>(IElementTree<T> tree, Refs<T> refs, TreeCall call, ILookReader<T>? looks)
    where T : class
{
    private const int MaxElements = 500_000;
    private const int MaxDepth = 2_000;
    private readonly Dictionary<Type, uint> _typeIndexes = [];
    private readonly Dictionary<Type, bool> _typeMatches = [];

    // The current element and its ancestors, by depth. Only those that a match needs are described.
    private readonly List<Level> _path = [];
    private int _described;
    private int _visited;

    // What the threads before this one have read. It stays when this thread's read starts again.
    private int _earlierNodes;
    private int _earlierVisited;

    public TreeReply Reply { get; } = new();

    /// <summary>If this is set, it gets each node's <see cref="IElementTree{T}.PlacementOf"/>.</summary>
    public List<int>? Placements { get; set; }

    /// <summary>The types in the order of their indexes.</summary>
    public List<Type> Types => [.. _typeIndexes.OrderBy(pair => pair.Value).Select(pair => pair.Key)];

    /// <summary>Gives these types the indexes that an earlier walk gave them.</summary>
    public void KeepIndexes(List<Type> types) => types.ForEach(type => TypeIndex(type));

    /// <summary>Yields after each element.</summary>
    public IEnumerable ReadWindows()
    {
        var roots = tree.Windows().Concat(call.Looks ? [] : tree.SystemMenus());
        return Read([.. roots.Where(window => !call.SkipHidden || !tree.IsHidden(window))], 0);
    }

    /// <summary>Yields after each element.</summary>
    public IEnumerable ReadSubtree(T root)
    {
        var depth = 0;
        foreach (var ancestor in tree.SelfAndAncestors(root).Skip(1).Reverse())
            Enter(ancestor, depth++);
        return Read([root], depth);
    }

    private IEnumerable Read(List<T> roots, int rootDepth)
    {
        DropUnfinished();
        var pending = new Stack<Pending>();
        var children = new List<T>();
        for (var i = roots.Count - 1; i >= 0; i--)
            pending.Push(new Pending(roots[i], rootDepth, call.Filter is null));
        while (pending.Count > 0)
        {
            Visit(pending, children, rootDepth);
            yield return null;
        }
        _earlierNodes = Reply.Nodes.Count;
        _earlierVisited = _visited;
    }

    private void DropUnfinished()
    {
        var unfinished = Reply.Nodes.Count - _earlierNodes;
        Reply.Nodes.RemoveRange(_earlierNodes, unfinished);
        Placements?.RemoveRange(_earlierNodes, unfinished);
        if (looks is not null)
            Reply.Looks.RemoveRange(_earlierNodes, unfinished);
        _visited = _earlierVisited;
    }

    private void Visit(Stack<Pending> pending, List<T> children, int rootDepth)
    {
        var next = pending.Pop();
        if (++_visited > MaxElements)
            throw new ProbeException(ErrorCode.LimitExceeded, "the tree has more than 500,000 elements");
        Enter(next.Element, next.Depth);
        var isAskedFor = call.Root is not null && next.Depth == rootDepth;
        var wanted = next.InsideMatch || Matches(next.Element);
        while ((wanted || isAskedFor) && _described <= next.Depth)
            Describe(_described++);

        children.Clear();
        tree.AddChildren(next.Element, call.Kind, children);
        if (children.Count > 1 && call.Kind == TreeKind.Visual)
            tree.PutInScreenOrder(children);
        // What the system draws has no look to judge.
        if (children.Count > 0 && call.Looks)
            children.RemoveAll(child => child is IProxyElement<T> { Proxy: SystemMenu<T> });
        if (isAskedFor && call.Children is { } range)
            Narrow(children, range);
        for (var i = children.Count - 1; i >= 0; i--)
        {
            if (!call.SkipHidden || !tree.IsHidden(children[i]))
                pending.Push(new Pending(children[i], next.Depth + 1, wanted));
        }
    }

    private void Narrow(List<T> children, ChildRange range)
    {
        var last = range.After is { } id && refs.TryFind(id) is { } known && refs.IsCurrent(known, id)
            ? children.IndexOf(known)
            : -1;
        var skipped = last >= 0 ? last + 1 : (int)Math.Min(range.Skip, children.Count);
        Reply.Children = new ChildPlace
        {
            Skipped = (uint)skipped,
            Total = (uint)children.Count,
            FoundAfter = last >= 0,
        };
        var end = (int)Math.Min(skipped + range.Take, children.Count);
        children.RemoveRange(end, children.Count - end);
        children.RemoveRange(0, skipped);
    }

    private void Enter(T element, int depth)
    {
        if (depth > MaxDepth)
            throw new ProbeException(ErrorCode.LimitExceeded, "the tree is more than 2,000 levels deep");
        if (depth == _path.Count)
            _path.Add(new Level(element));
        _path[depth].Element = element;
        _described = Math.Min(_described, depth);
    }

    private bool Matches(T element)
    {
        if (call.Filter?.Name is { } name && !tree.HasName(element, name))
            return false;
        if (call.Filter is { Secret: true } && !tree.HoldsSecret(element))
            return false;
        if (call.Filter is { HostsWindow: true } && !tree.HostsWindow(element))
            return false;
        if (call.Filter?.TypeName is not { } typeName)
            return true;
        var type = tree.TypeOf(element);
        if (!_typeMatches.TryGetValue(type, out var matches))
            _typeMatches[type] = matches = NamesOf(type).Contains(typeName);
        return matches;
    }

    private void Describe(int depth)
    {
        var level = _path[depth];
        var element = level.Element;
        var outer = depth > 0 ? _path[depth - 1] : null;
        var row = outer?.Row ?? 0;

        // Rows and secrets follow the visual tree, which the other trees skip through.
        var visual = call.Kind == TreeKind.Visual;
        var secret = visual ? outer?.IsSecret == true || tree.HoldsSecret(element) : tree.IsInSecret(element);
        // The last element at this depth is most often of the same class.
        if (tree.TypeOf(element) is var type && !ReferenceEquals(type, level.Type))
        {
            level.Type = type;
            level.TypeIndex = TypeIndex(type);
        }
        var node = new Node
        {
            Id = visual ? refs.IdIn(element, ref row) : refs.IdOf(element),
            Depth = (uint)depth,
            TypeIndex = level.TypeIndex,
            TemplateOwnerLevels = TemplateOwnerLevels(element, depth),
        };
        node.Set(State.Secret, secret);
        if (secret)
            Values.Secrets.HaveBeenShown = true;
        tree.Describe(element, node, call.Kind, secret);
        Reply.Nodes.Add(node);
        Placements?.Add(tree.PlacementOf(element));
        if (looks is not null)
            Reply.Looks.Add(looks.Read(element, depth));
        level.Row = row;
        level.IsSecret = secret;
    }

    private uint TemplateOwnerLevels(T element, int depth)
    {
        if (tree.TemplateOwner(element) is not { } owner)
            return 0;
        for (var above = depth - 1; above >= 0; above--)
        {
            if (ReferenceEquals(_path[above].Element, owner))
                return (uint)(depth - above);
        }
        return 0;
    }

    private IEnumerable<string> NamesOf(Type type) =>
        TypeNames.SelfAndBases(type).Concat(tree.AliasOf(type) is { } alias ? [alias] : []);

    private uint TypeIndex(Type type)
    {
        if (_typeIndexes.TryGetValue(type, out var index))
            return index;
        Reply.Types.Add(new Wire.TypeInfo
        {
            Name = TypeNames.Plain(type),
            Namespace = type.Namespace ?? "",
            Bases = [.. NamesOf(type).Skip(1)],
            Role = tree.RoleOf(type),
        });
        return _typeIndexes[type] = (uint)Reply.Types.Count - 1;
    }

    private readonly struct Pending(T element, int depth, bool insideMatch)
    {
        public T Element { get; } = element;

        public int Depth { get; } = depth;

        public bool InsideMatch { get; } = insideMatch;
    }

    private sealed class Level(T element)
    {
        public T Element { get; set; } = element;

        public Type? Type { get; set; }

        public uint TypeIndex { get; set; }

        /// <summary>The id of the row that the element's children are in.</summary>
        public uint Row { get; set; }

        public bool IsSecret { get; set; }
    }
}
