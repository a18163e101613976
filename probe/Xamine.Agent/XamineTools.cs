namespace Xamine;

/// <summary>A set of MCP tools.</summary>
public enum XamineTools
{
    /// <summary>Sixteen tools that together reach every command.</summary>
    Default,

    /// <summary>One tool for each command.</summary>
    All,

    /// <summary>The tools of SnoopWPF.Agent.</summary>
    Snoop,

    /// <summary>The tools of AvaScope.</summary>
    AvaScope,
}
