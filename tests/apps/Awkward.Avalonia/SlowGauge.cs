using System.Diagnostics;
using Avalonia;
using Avalonia.Controls;

namespace Awkward;

public sealed class SlowGauge : Control
{
    private int _nextMs;

    public void Remeasure(int milliseconds)
    {
        _nextMs = milliseconds;
        InvalidateMeasure();
    }

    protected override Size MeasureOverride(Size availableSize)
    {
        var clock = Stopwatch.StartNew();
        while (clock.ElapsedMilliseconds < _nextMs) { }
        _nextMs = 0;
        return new Size(10, 10);
    }
}
