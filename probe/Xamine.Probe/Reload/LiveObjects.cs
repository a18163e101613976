using System.Collections;

namespace Xamine.Probe.Reload;

/// <summary>The objects of one instance, by the numbers that a patch's steps give them.</summary>
internal sealed class LiveObjects(CompiledPatch patch, object root, IViewNames names, ILiveMembers members)
{
    private readonly Dictionary<uint, object> _objects = new() { [0] = root };
    private readonly Dictionary<uint, uint> _parents = [];
    private readonly Dictionary<uint, ExpectedChild> _expected = [];

    public object Root => root;

    public IViewNames Names => names;

    /// <summary>An object that was not found fails only the steps that need it.</summary>
    public object this[uint id] => _objects.GetValueOrDefault(id) ?? throw NotFound(id);

    /// <summary>Returns the object whose members a step changes. For an include, that is what it has loaded.</summary>
    public object Owner(uint id) => members.Unwrap(this[id]);

    public bool Has(uint id) => _objects.ContainsKey(id);

    public void Add(uint id, object child, uint parent)
    {
        _objects[id] = child;
        _parents[id] = parent;
    }

    public FragmentTarget TargetOf(uint id)
    {
        var path = new List<object> { Owner(id) };
        while (_parents.TryGetValue(id, out id))
            path.Insert(0, _objects.TryGetValue(id, out var above) ? members.Unwrap(above) : root);
        return new FragmentTarget(path, names);
    }

    public ClrMember Resolve(MemberName name) => new(
        XamlTypes.Find(name.Owner, patch.Patch.Document.Assembly)
            ?? throw new TypeLoadException($"{name.Owner.Name} was not found"),
        name.Name);

    /// <summary>Returns the list that holds a parent's children, or null if the member has one value.</summary>
    public LiveList? ListOf(uint parent, MemberName? member)
    {
        if (member is null)
            return new LiveList(Owner(parent));
        var resolved = Resolve(member);
        var isList = new XamlDescriber(members).KindOf(resolved) == MemberKind.List;
        return isList && resolved.GetValue(Owner(parent)) is { } list ? new LiveList(list) : null;
    }

    public void Find(FindStep step)
    {
        var found = _objects.ContainsKey(step.Parent) ? Match(step) : [];
        foreach (var (child, index) in step.Children.Select((child, index) => (child, index)))
        {
            _expected[child.Id] = child;
            _parents[child.Id] = step.Parent;
            var named = child.Name is { } name ? names.Find(name) : null;
            if ((named is not null && Fits(child, named) ? named : found.ElementAtOrDefault(index)) is { } item)
                _objects[child.Id] = item;
        }
    }

    public PatchException NotFound(uint id) => new(new PatchFailure
    {
        Cause = PatchFailureCause.ObjectNotFound,
        Message = _expected.GetValueOrDefault(id)?.TypeName?.Name ?? "",
        Source = patch.PositionAt(_expected.GetValueOrDefault(id)?.Line ?? 0),
    });

    private List<object?> Match(FindStep step)
    {
        if (ListOf(step.Parent, step.Member) is { } list)
            return Align(step.Children, list.Items);
        var value = step.Member is null ? null : Resolve(step.Member).GetValue(Owner(step.Parent));
        return step.Children.ConvertAll(child => child.Key is { } key ? ThemeIn(value as IDictionary, key)
            : value is not null && Fits(child, value) ? value
            : null);
    }

    private static object? ThemeIn(IDictionary? themes, string name) =>
        themes?.Keys.Cast<object>().FirstOrDefault(key => key.ToString() == name) is { } found ? themes[found] : null;

    /// <summary>Code may have added or removed items, so a child counts as found only if it can be just one.</summary>
    private List<object?> Align(List<ExpectedChild> children, List<object> items)
    {
        var written = items.Count > children.Count ? items.FindAll(members.HasSource) : items;
        if (written.Count >= children.Count)
            items = written;
        var first = Greedy(children, items);
        var last = Greedy([.. Enumerable.Reverse(children)], [.. Enumerable.Reverse(items)]);
        last.Reverse();
        return [.. first.Zip(last, (one, other) => ReferenceEquals(one, other) ? one : null)];
    }

    private List<object?> Greedy(List<ExpectedChild> children, List<object> items)
    {
        var next = 0;
        return children.ConvertAll(child =>
        {
            var index = items.FindIndex(next, item => Fits(child, item));
            next = index < 0 ? next : index + 1;
            return index < 0 ? null : items[index];
        });
    }

    private bool Fits(ExpectedChild child, object item)
    {
        var type = child.TypeName is { } name ? XamlTypes.Find(name, patch.Patch.Document.Assembly) : null;
        var named = child.Name is { } own ? names.Find(own) : null;
        return type?.IsInstanceOfType(item) != false && (named is null || ReferenceEquals(named, item));
    }
}
