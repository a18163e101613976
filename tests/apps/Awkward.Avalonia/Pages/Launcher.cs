namespace Awkward.Pages;

/// <summary>Hands over to another process before any window is shown.</summary>
public sealed class Launcher
{
    public Launcher() => Successor.LaunchWhenServed();
}
