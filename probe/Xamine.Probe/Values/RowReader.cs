using System.Collections;

namespace Xamine.Probe.Values;

/// <summary>Reads a list's rows from its items. An adapter supplies the items and the columns.</summary>
public abstract class RowReader(Secrets secrets, bool isInSecret)
{
    private readonly Dictionary<Type, List<ItemColumn>> _columns = [];

    protected bool IsInSecret => isInSecret;

    protected Secrets Secrets => secrets;

    /// <summary>The items, in display order.</summary>
    protected abstract IList Items { get; }

    public ItemsReply Read(ItemsCall request)
    {
        var items = Items;
        var isSelected = Selection();
        var reply = new ItemsReply { Total = (uint)items.Count };
        List<ItemColumn>? chosen = request.Path is { } path ? [new ItemColumn(path, path)] : null;
        if (chosen is not null && items.Count > 0 && DataOf(items[0]) is { } first)
            reply.Members = MemberPath.MemberNames(first.GetType());
        var start = (int)Math.Min(request.Start, reply.Total);
        for (var index = start; index < items.Count && reply.Rows.Count < request.Count; index++)
        {
            var item = DataOf(items[index]);
            var cells = item is null ? [] : chosen is null ? DeclaredText(item) : null;
            if (cells is null && item is not null)
            {
                var columns = chosen ?? ColumnsFor(item);
                if (reply.Headers.Count == 0)
                    reply.Headers.AddRange(columns.Select(column => column.Header));
                cells = columns.ConvertAll(column => column.Read(item, secrets, isInSecret));
            }

            reply.Rows.Add(new ItemRow
            {
                Index = (uint)index,
                Cells = cells ?? [],
                Selected = isSelected(index),
                Level = LevelOf(items[index]),
                Container = ContainerOf(index),
            });
        }

        return reply;
    }

    /// <summary>Returns the app's own item, for a list that wraps each in an object of its own.</summary>
    protected virtual object? DataOf(object? item) => item;

    protected virtual uint? LevelOf(object? item) => null;

    protected abstract uint? ContainerOf(int index);

    protected abstract Func<int, bool> Selection();

    /// <summary>Returns the text of an item that is itself a control, or null for a data item.</summary>
    protected abstract List<string>? DeclaredText(object item);

    /// <summary>Returns no columns when no visible row shows an item of this type.</summary>
    protected abstract List<ItemColumn> ShownColumns(Type itemType);

    private List<ItemColumn> ColumnsFor(object item)
    {
        if (!_columns.TryGetValue(item.GetType(), out var columns))
        {
            _columns[item.GetType()] = columns = ShownColumns(item.GetType()) is { Count: > 0 } shown
                ? shown
                : ItemColumn.Guess(item);
        }
        return columns;
    }
}
