namespace Awkward;

public sealed class Nudge : Microsoft.Xaml.Behaviors.Behavior
{
    public int Distance { get; set; }

    public string Password { get; set; } = "";
}
