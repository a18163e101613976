namespace Xamine;

/// <summary>A set of MCP tools.</summary>
public enum XamineTools
{
    /// <summary>Sixteen that reach every command.</summary>
    Default,

    /// <summary>One for each command.</summary>
    All,

    /// <summary>Those of SnoopWPF.Agent.</summary>
    Snoop,

    /// <summary>Those of AvaScope.</summary>
    AvaScope,
}
