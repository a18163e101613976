namespace Xamine.Probe;

/// <summary>A refusal that goes to the client under its code.</summary>
public sealed class ProbeException(ErrorCode code, string message) : Exception(message)
{
    public ErrorCode Code { get; } = code;
}
