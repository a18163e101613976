namespace Xamine.Probe.Preview;

/// <summary>The time of the framework's animations.</summary>
public interface IClock
{
    /// <summary>It follows real time, as it must while someone drives the view.</summary>
    bool IsRunning { get; set; }

    /// <summary>Moves on, and returns whether any animation may have followed.</summary>
    bool Advance(TimeSpan by);
}
