using Xamine.Probe.Adapters;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Leaks;

/// <summary>
/// Marks an object as part of the UI. A heap dump has only references, so its reader finds these objects through an
/// array of markers.
/// </summary>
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
        foreach (var element in adapter.Tree.AllElements())
        {
            found.Add(element);
            if (adapter.Inspector.DataContext(element) is { } context)
                found.Add(context);
        }
    }
}
