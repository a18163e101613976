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

    // The current element and its ancestors. Only those that a match needs are described.
    private readonly List<T> _path = [];
    private readonly List<Scope> _described = [];
    private int _visited;

    public TreeReply Reply { get; } = new();

    /// <summary>If this is set, it gets each node's <see cref="IElementTree{T}.PlacementOf"/>.</summary>
    public List<int>? Placements { get; set; }

    /// <summary>The types in the order of their indexes.</summary>
    public List<Type> Types => [.. _typeIndexes.OrderBy(pair => pair.Value).Select(pair => pair.Key)];

    /// <summary>Gives these types the indexes that an earlier walk gave them.</summary>
    public void KeepIndexes(List<Type> types) => types.ForEach(type => TypeIndex(type));

    public void ReadWindows()
    {
        foreach (var window in tree.Windows().Concat(call.Looks ? [] : tree.SystemMenus()))
        {
            if (!call.SkipHidden || !tree.IsHidden(window))
                Read(window, 0);
        }
    }

    public void ReadSubtree(T root)
    {
        _path.AddRange(tree.SelfAndAncestors(root).Skip(1).Reverse());
        Read(root, _path.Count);
    }

    private void Read(T root, int rootDepth)
    {
        var pending = new Stack<Pending>();
        var children = new List<T>();
        pending.Push(new Pending(root, rootDepth, call.Filter is null));
        while (pending.Count > 0)
        {
            var next = pending.Pop();
            Enter(next.Element, next.Depth);
            var wanted = next.InsideMatch || Matches(next.Element);
            if (wanted || (call.Root is not null && next.Depth == rootDepth))
                DescribePath();

            children.Clear();
            tree.AddChildren(next.Element, call.Kind, children);
            if (call.Kind == TreeKind.Visual)
                tree.PutInScreenOrder(children);
            // What the system draws has no look to judge.
            if (call.Looks)
                children.RemoveAll(child => child is IProxyElement<T> { Proxy: SystemMenu<T> });
            if (next.Depth == rootDepth && call.Root is not null && call.Children is { } range)
                Narrow(children, range);
            for (var i = children.Count - 1; i >= 0; i--)
            {
                if (!call.SkipHidden || !tree.IsHidden(children[i]))
                    pending.Push(new Pending(children[i], next.Depth + 1, wanted));
            }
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
        if (++_visited > MaxElements)
            throw new ProbeException(ErrorCode.LimitExceeded, "the tree has more than 500,000 elements");
        if (depth > MaxDepth)
            throw new ProbeException(ErrorCode.LimitExceeded, "the tree is more than 2,000 levels deep");
        _path.RemoveRange(depth, _path.Count - depth);
        _path.Add(element);
        if (_described.Count > depth)
            _described.RemoveRange(depth, _described.Count - depth);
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

    private void DescribePath()
    {
        for (var depth = _described.Count; depth < _path.Count; depth++)
        {
            var element = _path[depth];
            var outer = depth > 0 ? _described[depth - 1] : default;
            var row = outer.Row;

            // Rows and secrets follow the visual tree, which the other trees skip through.
            var visual = call.Kind == TreeKind.Visual;
            var secret = visual ? outer.Secret || tree.HoldsSecret(element) : tree.IsInSecret(element);
            var node = new Node
            {
                Id = visual ? refs.IdIn(element, ref row) : refs.IdOf(element),
                Depth = (uint)depth,
                TypeIndex = TypeIndex(tree.TypeOf(element)),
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
            _described.Add(new Scope(row, secret));
        }
    }

    private uint TemplateOwnerLevels(T element, int depth)
    {
        if (tree.TemplateOwner(element) is not { } owner)
            return 0;
        for (var above = depth - 1; above >= 0; above--)
        {
            if (ReferenceEquals(_path[above], owner))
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

    private readonly struct Scope(uint row, bool secret)
    {
        public uint Row { get; } = row;

        public bool Secret { get; } = secret;
    }
}
