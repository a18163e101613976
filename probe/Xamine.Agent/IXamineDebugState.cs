namespace Xamine;

/// <summary>Adds the app's own state to <c>xamine inspect</c>. Implement it on a control or its data context.</summary>
public interface IXamineDebugState
{
    /// <summary>
    /// Returns the state. It runs on the UI thread. The first 64 entries are shown, and those with a secret's name are
    /// redacted.
    /// </summary>
    IReadOnlyDictionary<string, string?> GetDebugState();
}
