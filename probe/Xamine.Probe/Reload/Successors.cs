using System.Runtime.CompilerServices;
using Xamine.Probe.Adapters;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Reload;

/// <summary>
/// A new template makes its elements again. This finds the one that has taken the place of each old element, and
/// gives it the old one's ref and what the user has done to it.
/// </summary>
internal sealed class Successors<T> where T : class
{
    // Expanding a node or scrolling a list makes more elements, which need a round of their own.
    private const int MaxRounds = 10;
    private readonly IAdapter<T> _adapter;
    private readonly IElementState<T> _state;
    private readonly Dictionary<T, Saved> _saved = new(ReferenceEqualityComparer.Instance);
    private readonly HashSet<T> _replaced = new(ReferenceEqualityComparer.Instance);
    private readonly HashSet<T> _successors = new(ReferenceEqualityComparer.Instance);
    private readonly T? _focused;
    private readonly Action<T>? _restoreFocus;

    public Successors(IAdapter<T> adapter, IElementState<T> state, Refs<T> refs)
    {
        (_adapter, _state) = (adapter, state);
        foreach (var place in Walk())
        {
            var element = place.Element;
            _saved[element] = new(place, refs.Save(element), state.SaveInput(element), state.SavePosition(element));
        }
        _focused = state.Focused;
        _restoreFocus = _focused is null ? null : state.SaveFocus(_focused);
    }

    /// <summary>The classes of the views that were made again.</summary>
    public SortedSet<string> RemadeViews { get; } = [];

    /// <param name="layOut">Runs layout, which applies the templates.</param>
    public void Restore(Action layOut)
    {
        for (var round = 0; round < MaxRounds; round++)
        {
            layOut();
            var places = Walk();
            // A list may use a row's elements again for another item.
            var stayed = places
                .Where(place => _saved.GetValueOrDefault(place.Element)?.Place.Kind.Row == place.Kind.Row)
                .Select(place => place.Element)
                .ToHashSet<T>(ReferenceEqualityComparer.Instance);
            var pairs = Pair(places, stayed);
            if (round == 0)
                pairs.AddRange(stayed.Select(element => (_saved[element], element)));
            var changed = pairs.FindAll(pair => Carry(pair.Old, pair.New));
            if (changed.Count == 0)
                return;
        }
    }

    /// <summary>Returns whether anything was set that may need another layout.</summary>
    private bool Carry(Saved old, T element)
    {
        var isNew = old.Place.Element != element;
        if (isNew)
        {
            _replaced.Add(old.Place.Element);
            _successors.Add(element);
            old.RestoreRef?.Invoke(element);
            old.RestoreInput?.Invoke(element);
            if (_state.IsView(element) && !_saved.ContainsKey(element))
                RemadeViews.Add(TypeNames.Plain(element.GetType()));
        }
        if (old.Place.Element == _focused && _state.Focused != element)
            _restoreFocus?.Invoke(element);
        old.RestorePosition?.Invoke(element);
        return (isNew && old.RestoreInput is not null) || old.RestorePosition is not null;
    }

    private List<(Saved Old, T New)> Pair(List<Place> places, HashSet<T> stayed)
    {
        Kind KindOf(Place place)
        {
            var anchor = place.Parent;
            while (anchor is not null && !stayed.Contains(anchor.Element))
                anchor = anchor.Parent;
            return place.Kind with { Anchor = new Identity(anchor?.Element) };
        }

        var gone = _saved.Values
            .Where(old => !stayed.Contains(old.Place.Element) && !_replaced.Contains(old.Place.Element))
            .ToLookup(old => KindOf(old.Place));
        var pairs = new List<(Saved, T)>();
        var fresh = places.Where(place => !stayed.Contains(place.Element) && !_successors.Contains(place.Element));
        foreach (var group in fresh.GroupBy(KindOf))
        {
            var olds = gone[group.Key].ToList();
            var news = group.ToList();
            // Where some were added or removed, only the caption says which is which.
            foreach (var place in olds.Count == news.Count ? [] : news.FindAll(each => each.Caption is not null))
            {
                var twin = olds.Find(old => old.Place.Caption == place.Caption);
                if (twin is not null && olds.Remove(twin) && news.Remove(place))
                    pairs.Add((twin, place.Element));
            }
            if (olds.Count == news.Count)
                pairs.AddRange(olds.Zip(news, (old, place) => (old, place.Element)));
        }
        return pairs;
    }

    /// <summary>Lists the elements in the order in which they are drawn.</summary>
    private List<Place> Walk()
    {
        var tree = _adapter.Tree;
        var (places, children) = (new List<Place>(), new List<T>());
        var pending = new Stack<(T, Place?)>(tree.Windows().Select(window => (window, (Place?)null)));
        while (pending.TryPop(out var next))
        {
            var (element, parent) = next;
            var isRow = tree.IsRow(element, out var item);
            // An item that the template itself has made is new too.
            var row = isRow && item is not T ? new Identity(item) : parent?.Kind.Row ?? default;
            var depth = (parent?.Kind.RowDepth ?? 0) + (isRow ? 1 : 0);
            var owner = tree.TemplateOwner(element)?.GetType();
            var kind = new Kind(element.GetType(), tree.NameOf(element), owner, row, depth, default);
            places.Add(new Place(element, parent, kind, _state.CaptionOf(element)));
            children.Clear();
            tree.AddChildren(element, TreeKind.Visual, children);
            for (var index = children.Count - 1; index >= 0; index--)
                pending.Push((children[index], places[^1]));
        }
        return places;
    }

    private readonly record struct Kind(
        Type Type, string? Name, Type? TemplateOwner, Identity Row, int RowDepth, Identity Anchor);

    /// <summary>An item's own Equals may call two rows the same, and it is the app's code.</summary>
    private readonly record struct Identity(object? Item)
    {
        public bool Equals(Identity other) => Refs<T>.IsSameItem(Item, other.Item);

        public override int GetHashCode() =>
            Item is string or ValueType ? Item.GetHashCode() : RuntimeHelpers.GetHashCode(Item);
    }

    private sealed class Place(T element, Place? parent, Kind kind, string? caption)
    {
        public T Element => element;

        public Place? Parent => parent;

        public Kind Kind => kind;

        public string? Caption => caption;
    }

    private sealed record Saved(
        Place Place, Action<T>? RestoreRef, Action<T>? RestoreInput, Action<T>? RestorePosition);
}
