namespace Awkward;

/// <summary>A service that lives as long as the app.</summary>
public sealed class Rates
{
    public static event EventHandler? Changed;

    public event EventHandler? Opened;

    public event EventHandler? Updated;

    public static Rates Current { get; } = new();

    public static List<object> Recent { get; } = [];

    public static List<Action> Callbacks { get; } = [];

    public void Announce()
    {
        foreach (var handler in new[] { Changed, Opened, Updated })
            handler?.Invoke(this, EventArgs.Empty);
    }
}
