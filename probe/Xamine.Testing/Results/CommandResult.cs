using System.Text.Json.Serialization;

namespace Xamine.Testing.Results;

/// <summary>What a command has answered.</summary>
public class CommandResult
{
    /// <summary>The text that the command line prints.</summary>
    [JsonIgnore]
    public string Output { get; internal set; } = "";

    /// <inheritdoc/>
    public override string ToString() => Output;
}
