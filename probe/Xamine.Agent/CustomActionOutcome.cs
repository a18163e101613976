namespace Xamine;

/// <summary>The result that a custom action returns to its caller.</summary>
public sealed class CustomActionOutcome
{
    private CustomActionOutcome(bool isSuccess, string message)
    {
        IsSuccess = isSuccess;
        Message = message;
    }

    /// <summary>Whether the action did what was asked.</summary>
    public bool IsSuccess { get; }

    /// <summary>The message that the caller sees.</summary>
    public string Message { get; }

    /// <summary>Reports that the action did what was asked.</summary>
    public static CustomActionOutcome Succeeded(string message = "") => new(true, message ?? "");

    /// <summary>Reports that the action failed, which makes the command fail.</summary>
    public static CustomActionOutcome Failed(string message) => new(false, message ?? "");
}
