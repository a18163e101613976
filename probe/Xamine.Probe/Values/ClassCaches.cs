using System.Collections;
using System.Collections.Concurrent;

namespace Xamine.Probe.Values;

/// <summary>Makes the adapters' tables of facts about classes, which a reload of C# may outdate.</summary>
public static class ClassCaches
{
    private static readonly ConcurrentBag<IDictionary> All = [];

    public static ConcurrentDictionary<Type, TFact> Create<TFact>()
    {
        var cache = new ConcurrentDictionary<Type, TFact>();
        All.Add(cache);
        return cache;
    }

    internal static void Clear()
    {
        foreach (var cache in All)
            cache.Clear();
    }
}
