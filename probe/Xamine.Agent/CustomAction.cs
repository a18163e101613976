namespace Xamine;

/// <summary>Something that a control can do, and that no click or key expresses well.</summary>
/// <param name="name">As the allow-list and <c>xamine action</c> have it.</param>
/// <param name="run">Called on the UI thread, with the parameters that were given.</param>
public sealed class CustomAction(string name, Func<IReadOnlyDictionary<string, string>, CustomActionOutcome> run)
{
    /// <summary>As the allow-list and <c>xamine action</c> have it.</summary>
    public string Name => name;

    /// <summary>For whoever lists the actions.</summary>
    public string? Description { get; set; }

    /// <summary>It runs only when both the app's options and the caller allow destructive actions.</summary>
    public bool IsDestructive { get; set; }

    /// <summary>No others are accepted.</summary>
    public IReadOnlyList<CustomActionParameter> Parameters { get; set; } = [];

    /// <summary>Gives the reason why it cannot run now, or null when it can.</summary>
    public Func<string?>? WhyUnavailable { get; set; }

    internal CustomActionOutcome Run(IReadOnlyDictionary<string, string> parameters) => run(parameters);
}
