using Xamine.Probe.Adapters;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Leaks;

/// <summary>A dump has no values, so an array of these is how it shows which objects are part of the UI.</summary>
internal readonly record struct InUse(object Subject)
{
    /// <summary>Lists the elements of all windows, hidden ones too, and their data contexts.</summary>
    public static HashSet<object> Find<T>(IAdapter<T> adapter, RequestScope scope) where T : class
    {
        var found = new HashSet<object>(ReferenceEqualityComparer.Instance);
        // A busy thread's windows would all seem to be closed.
        foreach (var thread in adapter.Threads)
            thread.Run(scope, () => AddElements(adapter, found));
        return found;
    }

    private static void AddElements<T>(IAdapter<T> adapter, HashSet<object> found) where T : class
    {
        var seen = new HashSet<T>(ReferenceEqualityComparer.Instance);
        var pending = new List<T>(adapter.Tree.Windows());
        for (var next = 0; next < pending.Count; next++)
        {
            var element = pending[next];
            if (!seen.Add(element))
                continue;
            found.Add(element);
            if (adapter.Inspector.DataContext(element) is { } context)
                found.Add(context);
            adapter.Tree.AddChildren(element, TreeKind.Visual, pending);
            adapter.Tree.AddChildren(element, TreeKind.Logical, pending);
        }
    }
}
