using Xamine.Probe.Elements;

namespace Xamine.Probe.Values;

public static class EagerLists
{
    private const int FewItems = 50;

    /// <summary>
    /// Reports a list that has created an element for each of many items, unless it virtualises and they all fit.
    /// </summary>
    public static ProblemFact? Examine(int items, int elements, Type panel, bool virtualizes, bool outgrowsWindow) =>
        items <= FewItems || elements < items || (virtualizes && !outgrowsWindow) ? null : new ProblemFact
        {
            Kind = virtualizes ? ProblemKind.UnboundedList : ProblemKind.EagerList,
            OwnerType = TypeNames.Plain(panel),
            Path = "",
            ItemCount = (uint)items,
        };
}
