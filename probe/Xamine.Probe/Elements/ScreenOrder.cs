using Xamine.Probe.Adapters;

namespace Xamine.Probe.Elements;

/// <summary>A panel that reuses its rows keeps them in any order, and only arranges them elsewhere.</summary>
internal static class ScreenOrder
{
    /// <summary>Sorts rows that form one column, and cells that form one row. Others keep their order.</summary>
    public static void PutInScreenOrder<T>(this IElementTree<T> tree, List<T> children) where T : class
    {
        bool IsItem(T child) => tree.RoleOf(tree.TypeOf(child))
            is Role.DataItem or Role.ListItem or Role.TreeItem or Role.Cell or Role.HeaderItem;
        if (children.Count < 2 || !IsItem(children[children.Count / 2]))
            return;
        var places = Enumerable.Range(0, children.Count)
            .Where(index => IsItem(children[index]) && !tree.IsHidden(children[index]))
            .ToList();
        var offsets = places.ConvertAll(index => tree.OffsetOf(children[index]));
        var isColumn = offsets.TrueForAll(offset => offset.X == offsets[0].X);
        if (!isColumn && !offsets.TrueForAll(offset => offset.Y == offsets[0].Y))
            return;
        var sorted = Enumerable.Range(0, places.Count)
            .OrderBy(each => isColumn ? offsets[each].Y : offsets[each].X)
            .Select(each => children[places[each]])
            .ToList();
        for (var each = 0; each < places.Count; each++)
            children[places[each]] = sorted[each];
    }
}
