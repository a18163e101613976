namespace Xamine;

/// <summary>An action of a control that is awkward to perform with clicks and keys.</summary>
/// <param name="name">The name that the allow-list and <c>xamine action</c> use.</param>
/// <param name="run">The handler. It runs on the UI thread, with the parameters that were given.</param>
public sealed class CustomAction(string name, Func<IReadOnlyDictionary<string, string>, CustomActionOutcome> run)
{
    /// <summary>The name that the allow-list and <c>xamine action</c> use.</summary>
    public string Name => name;

    /// <summary>The text that is shown when the actions are listed.</summary>
    public string? Description { get; set; }

    /// <summary>A destructive action runs only when both the app's options and the caller allow it.</summary>
    public bool IsDestructive { get; set; }

    /// <summary>The parameters that the action accepts. Any other parameter is refused.</summary>
    public IReadOnlyList<CustomActionParameter> Parameters { get; set; } = [];

    /// <summary>Returns the reason why the action cannot run now, or null when it can.</summary>
    public Func<string?>? WhyUnavailable { get; set; }

    internal CustomActionOutcome Run(IReadOnlyDictionary<string, string> parameters) => run(parameters);
}
