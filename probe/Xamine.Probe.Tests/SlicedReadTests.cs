using System.Collections;
using System.Diagnostics;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Tests;

public class SlicedReadTests
{
    private const int Large = 3000;
    private int _starts;
    private int _read;
    private int _version;

    [Fact]
    public void ASmallReadTakesOneTurnHoweverSlowItIs()
    {
        new SlicedRead(() => Elements(1000), () => _version).RunSlice();
        Assert.Equal(1000, _read);
    }

    [Fact]
    public void AReadOfCostlyElementsPausesEvenWhenItIsSmall()
    {
        new SlicedRead(() => Elements(1000), () => _version, isCostly: true).RunSlice();
        Assert.InRange(_read, 1, 300);
    }

    [Fact]
    public void ALargeReadGoesOnWhereItPaused()
    {
        var read = new SlicedRead(() => Elements(Large), () => _version);
        read.RunSlice();
        Assert.InRange(_read, 1, Large - 1);
        while (_read < Large)
            read.RunSlice();
        Assert.Equal(1, _starts);
    }

    [Fact]
    public void AChangeBetweenSlicesStartsItAgainInOneTurn()
    {
        var read = new SlicedRead(() => Elements(Large), () => _version);
        read.RunSlice();
        _version++;
        read.RunSlice();
        Assert.Equal((2, Large), (_starts, _read));
    }

    /// <summary>Each element takes ten microseconds, so that a few hundred fill a slice.</summary>
    private IEnumerable Elements(int count)
    {
        _starts++;
        for (_read = 1; ; _read++)
        {
            var end = Stopwatch.GetTimestamp() + (Stopwatch.Frequency / 100_000);
            while (Stopwatch.GetTimestamp() < end)
                Thread.SpinWait(1);
            if (_read == count)
                yield break;
            yield return null;
        }
    }
}
