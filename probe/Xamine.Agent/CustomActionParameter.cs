namespace Xamine;

/// <summary>A value that a custom action takes, as text.</summary>
/// <param name="name">As the caller gives it.</param>
/// <param name="required">The action does not run without it.</param>
/// <param name="choices">The only values that it may have. With none, any will do.</param>
public sealed class CustomActionParameter(string name, bool required = false, params string[] choices)
{
    /// <summary>As the caller gives it.</summary>
    public string Name => name;

    /// <summary>The action does not run without it.</summary>
    public bool IsRequired => required;

    /// <summary>The only values that it may have. With none, any will do.</summary>
    public IReadOnlyList<string> Choices => choices;
}
