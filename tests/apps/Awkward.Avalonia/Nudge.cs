namespace Awkward;

public sealed class Nudge : Avalonia.Xaml.Interactivity.Behavior
{
    public int Distance { get; set; }

    public string Password { get; set; } = "";
}
