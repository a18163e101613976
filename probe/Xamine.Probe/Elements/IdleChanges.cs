using System.Diagnostics;
using System.Runtime.CompilerServices;
using Xamine.Probe.Input;
using Xamine.Probe.Observation;

namespace Xamine.Probe.Elements;

/// <summary>Counts the UI's change events, and finds the elements that change by themselves, as a clock does.</summary>
public sealed class IdleChanges<T> where T : class
{
    private const uint SelfChangingAfter = 3;
    private static readonly long SameChange = Stopwatch.Frequency / 250;
    private static readonly long ShortestQuietTime = Stopwatch.Frequency / 2;
    private static readonly long LongestGap = Stopwatch.Frequency * 10;
    private readonly ConditionalWeakTable<T, Run> _runs = new();
    private readonly InputLock _input;
    private readonly ChangeSignal _signal;
    private int _eventCount;
    private int _version;

    internal IdleChanges(InputLock input, ChangeSignal signal)
    {
        _input = input;
        _signal = signal;
    }

    /// <summary>The number of changes so far, without those that elements made by themselves.</summary>
    internal int EventCount => Volatile.Read(ref _eventCount);

    /// <summary>Returns a number that every recorded change alters.</summary>
    internal int Version() => Volatile.Read(ref _version);

    /// <summary>Records that an element has come or gone, whether or not an outline could show it.</summary>
    public void RecordMove() => Interlocked.Increment(ref _version);

    /// <summary>Records that the element's text, value or children have changed.</summary>
    public void Record(T element)
    {
        var run = _runs.GetValue(element, _ => new Run());
        var now = Stopwatch.GetTimestamp();
        var gap = now - run.Last;
        if (!run.IsActive(now))
            run.Streak = run.LongestStreak = 0;
        if (run.InputCount != _input.InputCount)
            run.Streak = 0;
        if (gap >= SameChange && !_input.IsActing)
        {
            var isFirst = run.Streak == 0 && run.LongestStreak < SelfChangingAfter;
            run.LongestPause = isFirst ? 0 : Math.Max(run.LongestPause, gap);
            run.LongestStreak = Math.Max(run.LongestStreak, ++run.Streak);
        }
        run.Last = gap >= SameChange ? now : run.Last;
        run.InputCount = _input.InputCount;
        if (run.LongestStreak < SelfChangingAfter)
            Interlocked.Increment(ref _eventCount);
        Interlocked.Increment(ref _version);
        _signal.RaiseChange();
    }

    /// <summary>Records any other change that an outline could show.</summary>
    public void RecordOther()
    {
        Interlocked.Increment(ref _eventCount);
        Interlocked.Increment(ref _version);
        _signal.RaiseChange();
    }

    public uint RunLength(T element) =>
        _runs.TryGetValue(element, out var run) && run.IsActive(Stopwatch.GetTimestamp())
            ? Math.Min(run.LongestStreak, SelfChangingAfter)
            : 0;

    private sealed class Run
    {
        public long Last { get; set; }

        public long LongestPause { get; set; }

        public int InputCount { get; set; }

        /// <summary>The number of changes since the last input.</summary>
        public uint Streak { get; set; }

        public uint LongestStreak { get; set; }

        // A progress text that has stopped must soon count as still, and a slow clock must not.
        public bool IsActive(long now) =>
            now - Last <= (LongestStreak < SelfChangingAfter
                ? LongestGap
                : Math.Min(LongestGap, Math.Max(ShortestQuietTime, LongestPause * 3)));
    }
}
