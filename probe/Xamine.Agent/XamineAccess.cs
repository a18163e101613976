namespace Xamine;

/// <summary>What a session may do. Each level includes those before it.</summary>
public enum XamineAccess
{
    /// <summary>Look at the UI.</summary>
    Read,

    /// <summary>Click, type, and run custom actions.</summary>
    Input,

    /// <summary>Change properties, classes and resources.</summary>
    Mutate,
}
