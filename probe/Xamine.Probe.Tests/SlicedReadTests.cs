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
    private long _now;

    [Fact]
    public void ASmallReadTakesOneTurnHoweverSlowItIs()
    {
        ReadOf(1000).RunSlice();
        Assert.Equal(1000, _read);
    }

    [Fact]
    public void AReadOfCostlyElementsPausesEvenWhenItIsSmall()
    {
        ReadOf(1000, isCostly: true).RunSlice();
        Assert.Equal(200, _read);
    }

    [Fact]
    public void ALargeReadGoesOnWhereItPaused()
    {
        var read = ReadOf(Large);
        read.RunSlice();
        Assert.Equal(1024, _read);
        while (_read < Large)
            read.RunSlice();
        Assert.Equal(1, _starts);
    }

    [Fact]
    public void AChangeBetweenSlicesStartsItAgainInOneTurn()
    {
        var read = ReadOf(Large);
        read.RunSlice();
        _version++;
        read.RunSlice();
        Assert.Equal((2, Large), (_starts, _read));
    }

    [Theory]
    [InlineData(105, 1280)]
    [InlineData(115, Large)]
    public void ItStopsPausingOnceThePausesAreFarLongerThanTheRead(int pauseMilliseconds, int expected)
    {
        var read = ReadOf(Large);
        read.RunSlice();
        _now += Stopwatch.Frequency / 1000 * pauseMilliseconds;
        read.RunSlice();
        Assert.Equal((1, expected), (_starts, _read));
    }

    private SlicedRead ReadOf(int count, bool isCostly = false) =>
        new(() => Elements(count), () => _version, isCostly, () => _now);

    /// <summary>Each element takes ten microseconds, so that 200 fill a slice.</summary>
    private IEnumerable Elements(int count)
    {
        _starts++;
        for (_read = 1; ; _read++)
        {
            _now += Stopwatch.Frequency / 100_000;
            if (_read == count)
                yield break;
            yield return null;
        }
    }
}
