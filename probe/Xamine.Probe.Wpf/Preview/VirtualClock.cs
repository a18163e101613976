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
        _skipped = PreviewInternals.AnimationTime;
        PreviewInternals.ReplaceAnimationClock(() => _skipped + _ran.Elapsed);
    }

    public bool Advance(TimeSpan by)
    {
        _skipped += by;
        PreviewInternals.TickAnimations();
        return true;
    }
}
