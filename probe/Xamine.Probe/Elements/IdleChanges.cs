using System.Diagnostics;
using System.Runtime.CompilerServices;
using Xamine.Probe.Input;

namespace Xamine.Probe.Elements;

/// <summary>Counts the changes that elements make by themselves, as a clock does.</summary>
public sealed class IdleChanges<T> where T : class
{
    private static readonly long LongestGap = Stopwatch.Frequency * 5 / 2;
    private readonly ConditionalWeakTable<T, Run> _runs = new();
    private readonly InputLock _input;

    internal IdleChanges(InputLock input) => _input = input;

    public void Record(T element)
    {
        var run = _runs.GetValue(element, _ => new Run());
        var now = Stopwatch.GetTimestamp();
        if (now - run.Last > LongestGap)
            run.Length = 0;
        run.Last = now;
        if (!_input.IsHeld)
            run.Length++;
    }

    public uint RunLength(T element) =>
        _runs.TryGetValue(element, out var run) && Stopwatch.GetTimestamp() - run.Last <= LongestGap ? run.Length : 0;

    private sealed class Run
    {
        public long Last { get; set; }

        public uint Length { get; set; }
    }
}
