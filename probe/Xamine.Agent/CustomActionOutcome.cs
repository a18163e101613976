namespace Xamine;

/// <summary>What a custom action tells its caller.</summary>
public sealed class CustomActionOutcome
{
    private CustomActionOutcome(bool isSuccess, string message)
    {
        IsSuccess = isSuccess;
        Message = message;
    }

    /// <summary>Whether it did what was asked.</summary>
    public bool IsSuccess { get; }

    /// <summary>Shown to the caller.</summary>
    public string Message { get; }

    /// <summary>It did what was asked.</summary>
    public static CustomActionOutcome Succeeded(string message = "") => new(true, message ?? "");

    /// <summary>It did not, and the command fails.</summary>
    public static CustomActionOutcome Failed(string message) => new(false, message ?? "");
}
