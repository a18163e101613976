using System.Collections;
using System.Diagnostics;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Threading;

/// <summary>
/// Splits a long read into short turns of the UI thread, so that the app goes on drawing and taking input. If the
/// elements change between two turns, the read starts again and takes one turn.
/// </summary>
/// <param name="start">Starts the read, which yields after each element. It may be called twice.</param>
/// <param name="version">Returns a number that changes when elements come, go or change their text.</param>
/// <param name="isCostly">Each element takes so long that a few of them can fill a slice.</param>
/// <param name="clock">Takes the place of <see cref="Stopwatch.GetTimestamp"/> in tests.</param>
internal sealed class SlicedRead(
    Func<IEnumerable> start, Func<int> version, bool isCostly = false, Func<long>? clock = null)
{
    // Code that is not compiled yet is slow, and a small UI must still be read in one turn.
    private const int FewestInFirstSlice = 1024;
    private static readonly long SliceTicks = Stopwatch.Frequency / 500;

    // An app that draws a slow frame between all slices would make the read take far longer. So the pauses
    // together may pass the read's own time only by this much.
    private static readonly long ExtraPauseTicks = Stopwatch.Frequency / 10;
    private readonly int _elementsBetweenClockReads = isCostly ? 4 : 128;
    private readonly Func<long> _clock = clock ?? Stopwatch.GetTimestamp;
    private IEnumerator? _steps;
    private int _version;
    private long _pausedAt;
    private long _pausedTicks;
    private long _readTicks;
    private bool _isDone;

    /// <summary>Call this on the UI thread.</summary>
    public void RunSlice()
    {
        var now = _clock();
        var isFirst = _steps is null;
        var hasChanged = !isFirst && version() != _version;
        _pausedTicks += isFirst ? 0 : now - _pausedAt;
        var mayPause = !hasChanged && _pausedTicks < _readTicks + ExtraPauseTicks;
        var fewest = isFirst && !isCostly ? FewestInFirstSlice : 0;
        if (_steps is null || hasChanged)
            _steps = start().GetEnumerator();
        for (var count = 1; _steps.MoveNext(); count++)
        {
            if (count % _elementsBetweenClockReads == 0 && mayPause && count >= fewest
                && (_pausedAt = _clock()) - now >= SliceTicks)
            {
                _readTicks += _pausedAt - now;
                _version = version();
                return;
            }
        }
        _isDone = true;
    }

    /// <summary>Runs the slices that are left, and waits for each.</summary>
    public void Finish(UiThread thread, RequestScope scope)
    {
        while (!_isDone)
            thread.Run(scope, RunSlice);
    }
}
