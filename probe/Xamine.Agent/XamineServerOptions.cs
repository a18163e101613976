namespace Xamine;

/// <summary>How MCP is served. The address is always 127.0.0.1.</summary>
public sealed class XamineServerOptions
{
    /// <summary>When it is 0 or taken, the system chooses one.</summary>
    public int Port { get; set; }

    /// <summary>Printable ASCII with no spaces. Without it, a random one.</summary>
    public string? BearerToken { get; set; }

    /// <summary>The tools that clients get.</summary>
    public XamineTools Tools { get; set; }

    /// <summary>The xamine program, if the package's own is not beside the app.</summary>
    public string? ProgramPath { get; set; }
}
