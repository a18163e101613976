using System.Diagnostics;

namespace Xamine.Probe.Adapters;

/// <summary>Adds up the time of each element and each style, without that of the work nested in it.</summary>
public sealed class LayoutLog
{
    private const int MaxSubjects = 500_000;
    private readonly Stack<Work> _open = new();

    internal Dictionary<object, Times> Elements { get; } = [];

    internal Dictionary<object, long> Styles { get; } = [];

    public void Begin() => _open.Push(new Work());

    /// <summary>Ends the measuring or the arranging of an element.</summary>
    public void EndLayout(object? element)
    {
        if (End() is not { } work || element is null || Elements.Count >= MaxSubjects)
            return;
        if (!Elements.TryGetValue(element, out var times))
            Elements[element] = times = new Times();
        times.Layout += work.OwnTicks;
        times.Styling += work.StyleTicks;
    }

    public void EndStyling(object? style)
    {
        if (End() is not { } work || style is null || Styles.Count >= MaxSubjects)
            return;
        Styles[style] = work.OwnTicks + (Styles.TryGetValue(style, out var before) ? before : 0);
        if (_open.Count > 0)
            _open.Peek().StyleTicks += work.OwnTicks + work.StyleTicks;
    }

    private Work? End()
    {
        if (_open.Count == 0)
            return null;
        var work = _open.Pop();
        var ticks = Stopwatch.GetTimestamp() - work.Started;
        work.OwnTicks += ticks;
        if (_open.Count > 0)
            _open.Peek().OwnTicks -= ticks;
        return work;
    }

    internal sealed class Times
    {
        public long Layout { get; set; }

        public long Styling { get; set; }
    }

    private sealed class Work
    {
        public long Started { get; } = Stopwatch.GetTimestamp();

        public long OwnTicks { get; set; }

        public long StyleTicks { get; set; }
    }
}
