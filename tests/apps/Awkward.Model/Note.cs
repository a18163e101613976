namespace Awkward;

/// <summary>It announces no changes.</summary>
public sealed class Note
{
    public string Text { get; set; } = "Silent";

    public string Author { get; } = "Nobody";

    public Note Itself => this;

    public Dictionary<string, string> Settings { get; } = new()
    {
        ["Colour"] = "red",
        ["AccessToken"] = "token-hidden",
    };
}
