namespace Xamine;

/// <summary>On a control or its data context, it adds the app's own facts to <c>xamine inspect</c>.</summary>
public interface IXamineDebugState
{
    /// <summary>Called on the UI thread. The first 64 are shown, and those with a secret's name are redacted.</summary>
    IReadOnlyDictionary<string, string?> GetDebugState();
}
