using System.Diagnostics;
using Xamine.Probe.Preview;

namespace Xamine.Probe.Wpf.Preview;

/// <summary>Replaces the clock that WPF's storyboards follow.</summary>
internal sealed class VirtualClock : IClock
{
    private readonly Stopwatch _ran = new();
    private TimeSpan _skipped;

    public bool IsRunning
    {
        get => _ran.IsRunning;
        set
        {
            if (value)
                _ran.Start();
            else
                _ran.Stop();
        }
    }

    public void Install()
    {
        var manager = PreviewInternals.TimeManager;
        var clock = PreviewInternals.Require(manager.GetType().GetProperty("Clock"), "TimeManager.Clock");
        _skipped = PreviewInternals.Call(clock.PropertyType, clock.GetValue(manager), "get_CurrentTime") as TimeSpan?
            ?? default;
        clock.SetValue(manager, Interceptor.For(clock.PropertyType, (_, _) => _skipped + _ran.Elapsed));
    }

    public bool Advance(TimeSpan by)
    {
        _skipped += by;
        var manager = PreviewInternals.TimeManager;
        PreviewInternals.Call(manager.GetType(), manager, "Tick");
        return true;
    }
}
