namespace Xamine.Probe.Values;

/// <summary>The path of a binding, and the object and member at its end, where those are known.</summary>
public readonly struct BindingSource(string path, object? owner, string? member)
{
    public string Path { get; } = path;

    public object? Owner { get; } = owner;

    public string? Member { get; } = member;
}
