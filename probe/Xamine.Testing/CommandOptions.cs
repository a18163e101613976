namespace Xamine.Testing;

/// <summary>The options that every command has.</summary>
public abstract class CommandOptions
{
    /// <summary>How long the command may wait, if not as long as <see cref="LaunchOptions.Timeout"/> says.</summary>
    public TimeSpan? Timeout { get; init; }

    internal abstract Call AddTo(Call call);
}
