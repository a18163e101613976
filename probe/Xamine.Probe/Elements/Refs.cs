using System.Runtime.CompilerServices;
using Xamine.Probe.Adapters;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Elements;

/// <summary>
/// Gives elements their ids, and keeps none of them alive. An element gets a new id when a row
/// around it shows another item, so a ref never follows a recycled container.
/// </summary>
public sealed class Refs<T> where T : class
{
    private readonly ConditionalWeakTable<T, Entry> _entries = new();
    private readonly Dictionary<uint, WeakReference<T>> _elements = [];
    private readonly IElementTree<T> _tree;
    private readonly RefCounter _counter;
    private readonly uint _lastOfEarlierRuns;
    private int _pruneAt = 4096;

    internal Refs(IElementTree<T> tree, RefCounter counter)
    {
        _tree = tree;
        _counter = counter;
        _lastOfEarlierRuns = counter.Last;
    }

    public uint IdOf(T element)
    {
        var rows = new Stack<T>();
        for (var ancestor = _tree.Parent(element); ancestor is not null; ancestor = _tree.Parent(ancestor))
        {
            if (_tree.IsRow(ancestor, out _))
                rows.Push(ancestor);
        }
        uint row = 0;
        foreach (var ancestor in rows)
            IdIn(ancestor, ref row);
        return IdIn(element, ref row);
    }

    /// <param name="element">The element to name.</param>
    /// <param name="row">The id of the nearest enclosing row. On return, it is that of the element's children.</param>
    internal uint IdIn(T element, ref uint row)
    {
        var isRow = _tree.IsRow(element, out var item);
        if (!_entries.TryGetValue(element, out var entry))
            _entries.Add(element, entry = new Entry());
        if (entry.Id == 0 || entry.Row != row || !IsSameItem(entry.Item, item))
        {
            entry.Row = row;
            entry.Item = item;
            Renumber(entry, element);
        }
        if (isRow)
            row = entry.Id;
        return entry.Id;
    }

    /// <summary>Finds the element from any thread, so that its own thread can <see cref="Verify"/> it.</summary>
    internal T Find(uint id)
    {
        if (TryFind(id) is { } element)
            return element;
        if (id == 0 || id > _counter.Last)
            throw new ProbeException(ErrorCode.NodeNotFound, $"this session has no ref e{id}");
        if (id <= _lastOfEarlierRuns)
            throw Stale(id, "it is from before the restart");
        throw Stale(id, "its element is gone, or its row shows another item");
    }

    internal T? TryFind(uint id)
    {
        lock (_elements)
            return _elements.TryGetValue(id, out var weak) && weak.TryGetTarget(out var element) ? element : null;
    }

    /// <summary>Returns the element's window, or throws when the ref has gone stale.</summary>
    internal T Verify(T element, uint id)
    {
        var window = _tree.WindowOf(element) ?? throw Stale(id, "its element has left the UI");
        return IdOf(element) == id ? window : throw Stale(id, "its row shows another item");
    }

    internal bool IsCurrent(T element, uint id) => _tree.WindowOf(element) is not null && IdOf(element) == id;

    /// <summary>Returns what gives the element's present ref to another that has taken its place.</summary>
    internal Action<T>? Save(T element)
    {
        if (!_entries.TryGetValue(element, out var entry))
            return null;
        var saved = new Entry { Id = entry.Id, Row = entry.Row, Item = entry.Item };
        return successor =>
        {
            lock (_elements)
            {
                // A list may have given each of its rows to another item, so either may have taken a ref already.
                if (_entries.TryGetValue(successor, out var own))
                    _elements.Remove(own.Id);
                if (_entries.TryGetValue(element, out var left) && left.Id == saved.Id)
                    _entries.Remove(element);
                saved.Item = saved.Item == element ? successor : saved.Item;
                _entries.Remove(successor);
                _entries.Add(successor, saved);
                _elements[saved.Id] = new WeakReference<T>(successor);
            }
        };
    }

    private static ProbeException Stale(uint id, string why) => new(ErrorCode.StaleRef, $"e{id} is stale: {why}");

    // Values are boxed anew on each read. An object's own Equals may call two rows the same.
    internal static bool IsSameItem(object? known, object? item) =>
        ReferenceEquals(known, item) || (known is string or ValueType && known.Equals(item));

    private void Renumber(Entry entry, T element)
    {
        lock (_elements)
        {
            if (!_elements.TryGetValue(entry.Id, out var weak))
                weak = new WeakReference<T>(element);
            _elements.Remove(entry.Id);
            entry.Id = _counter.Next();
            _elements[entry.Id] = weak;
            if (_elements.Count < _pruneAt)
                return;
            foreach (var dead in _elements.Where(pair => !pair.Value.TryGetTarget(out _)).ToList())
                _elements.Remove(dead.Key);
            _pruneAt = Math.Max(4096, _elements.Count * 2);
        }
    }

    private sealed class Entry
    {
        public uint Id { get; set; }

        public uint Row { get; set; }

        public object? Item { get; set; }
    }
}
