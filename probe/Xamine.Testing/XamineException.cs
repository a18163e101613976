namespace Xamine.Testing;

/// <summary>A launch, an action or an assertion has failed. The message explains why.</summary>
public sealed class XamineException : Exception
{
    internal XamineException(string code, string message, string? tracePath) : base(message) =>
        (Code, TracePath) = (code, tracePath);

    /// <summary>Xamine's error code, such as WAIT_TIMED_OUT.</summary>
    public string Code { get; }

    /// <summary>The test's trace, which is written when its app is disposed.</summary>
    public string? TracePath { get; }
}
