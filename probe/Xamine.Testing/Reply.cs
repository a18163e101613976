using System.Text.Json;

namespace Xamine.Testing;

/// <summary>One line from the xamine process.</summary>
internal sealed record Reply(string Output, JsonElement? Result, Reply.Fault? Failure, string? TracePath)
{
    public TResult? ResultAs<TResult>() where TResult : class => Result?.Deserialize<TResult>(XamineProcess.Json);

    internal sealed record Fault(string Code, string Message);
}
