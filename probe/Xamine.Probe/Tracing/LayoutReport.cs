using System.Diagnostics;
using Xamine.Probe.Adapters;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Tracing;

/// <summary>Sums layout time by the app's own elements. A template part or a row counts toward its control.</summary>
internal sealed class LayoutReport<T>(IAdapter<T> adapter, Refs<T> refs) where T : class
{
    private const int MaxEntries = 20;

    public LayoutTimes Of(LayoutLog log)
    {
        var elements =
            from entry in log.Elements
            where entry.Key is T
            group entry.Value by OwnerOf((T)entry.Key) into times
            let layout = times.Sum(each => each.Layout)
            let styling = times.Sum(each => each.Styling)
            orderby layout + styling descending
            select (Owner: times.Key, Layout: layout, Styling: styling);
        return new LayoutTimes
        {
            IsKnown = true,
            Elements = [.. elements.Take(MaxEntries).Select(each => Describe(each.Owner, each.Layout, each.Styling))],
            Styles = [.. log.Styles.OrderByDescending(each => each.Value).Take(MaxEntries).Select(Describe)],
        };
    }

    private static ulong Micros(long ticks) => (ulong)(Math.Max(0, ticks) * 1e6 / Stopwatch.Frequency);

    private T OwnerOf(T element)
    {
        var tree = adapter.Tree;
        var owner = element;
        // A list's template has the panel of its rows.
        if (tree.SelfAndAncestors(element).LastOrDefault(each => tree.IsRow(each, out _)) is { } row)
            owner = tree.SelfAndAncestors(row).FirstOrDefault(each => tree.TemplateOwner(each) is not null) ?? row;
        while (tree.TemplateOwner(owner) is { } control)
            owner = control;
        return owner;
    }

    private ElementTime Describe(T element, long layout, long styling) => new()
    {
        Element = adapter.Tree.WindowOf(element) is null ? null : refs.IdOf(element),
        TypeName = TypeNames.Plain(element.GetType()),
        Name = adapter.Tree.NameOf(element),
        Source = adapter.NearestSource(element),
        LayoutMicros = Micros(layout),
        StyleMicros = Micros(styling),
    };

    private StyleTime Describe(KeyValuePair<object, long> style)
    {
        var time = adapter.Runtime.DescribeStyle(style.Key);
        time.Micros = Micros(style.Value);
        return time;
    }
}
