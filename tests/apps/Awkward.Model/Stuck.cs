namespace Awkward.Pages;

/// <summary>A page that freezes the app before it has a window.</summary>
public sealed class Stuck
{
    public Stuck() => Freezes.OnResult();
}
