namespace Xamine;

/// <summary>Limits what Xamine may do in this app. The options are read once, and no client can loosen them.</summary>
public sealed class XamineAgentOptions
{
    /// <summary>The most that any session may do.</summary>
    public XamineAccess MaxAccess { get; set; } = XamineAccess.Input;

    /// <summary>Whether secrets are kept inside the app.</summary>
    public bool EnableRedaction { get; set; } = true;

    /// <summary>Whether any custom action may run.</summary>
    public bool EnableCustomActions { get; set; }

    /// <summary>The exact names of the custom actions that may run.</summary>
    public IReadOnlyCollection<string> AllowedCustomActions { get; set; } = [];

    /// <summary>Whether a destructive action may run when its caller also consents.</summary>
    public bool AllowDestructiveCustomActions { get; set; }
}
