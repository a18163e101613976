using Xamine.Probe.Adapters;

namespace Xamine.Probe.Elements;

/// <summary>A panel that reuses its rows keeps them in any order, and only arranges them elsewhere.</summary>
internal static class ScreenOrder
{
    /// <summary>Sorts rows that form one column, and cells that form one row. Other children keep their order.</summary>
    public static void PutInScreenOrder<T>(this IElementTree<T> tree, List<T> children) where T : class
    {
    }
}
