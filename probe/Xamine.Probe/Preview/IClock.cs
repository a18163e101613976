namespace Xamine.Probe.Preview;

/// <summary>The clock that the framework's animations follow.</summary>
public interface IClock
{
    /// <summary>Whether the clock follows real time, as it must while the view gets input.</summary>
    bool IsRunning { get; set; }

    /// <summary>Advances the clock, and returns whether any animation may have changed.</summary>
    bool Advance(TimeSpan by);
}
