namespace Xamine;

/// <summary>The options of the MCP server. Its address is always 127.0.0.1.</summary>
public sealed class XamineServerOptions
{
    /// <summary>The port. When it is 0 or in use, the system chooses one.</summary>
    public int Port { get; set; }

    /// <summary>The token, in printable ASCII with no spaces. The default is a random token.</summary>
    public string? BearerToken { get; set; }

    /// <summary>The tools that clients get.</summary>
    public XamineTools Tools { get; set; }

    /// <summary>The path of the xamine program, if the package's own is not beside the app.</summary>
    public string? ProgramPath { get; set; }
}
