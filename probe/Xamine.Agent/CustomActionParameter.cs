namespace Xamine;

/// <summary>A value that a custom action takes, as text.</summary>
/// <param name="name">The name that the caller uses.</param>
/// <param name="required">Whether the action needs the parameter in order to run.</param>
/// <param name="choices">The allowed values. With none, any value is allowed.</param>
public sealed class CustomActionParameter(string name, bool required = false, params string[] choices)
{
    /// <summary>The name that the caller uses.</summary>
    public string Name => name;

    /// <summary>Whether the action needs the parameter in order to run.</summary>
    public bool IsRequired => required;

    /// <summary>The allowed values. With none, any value is allowed.</summary>
    public IReadOnlyList<string> Choices => choices;
}
