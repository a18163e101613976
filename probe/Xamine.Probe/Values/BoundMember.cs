namespace Xamine.Probe.Values;

/// <summary>A property's binding to one member, in terms that no framework owns.</summary>
public sealed class BoundMember(string property, string path)
{
    public string Property { get; } = property;

    /// <summary>The path as it is written.</summary>
    public string Path { get; } = path;

    /// <summary>The object at which <see cref="Steps"/> start. It is null when the path leads to no member.</summary>
    public object? Root { get; set; }

    public IReadOnlyList<string> Steps { get; set; } = [];

    public Flow Flow { get; set; }

    public uint DelayMs { get; set; }

    /// <summary>What the element holds now.</summary>
    public object? Held { get; set; }

    /// <summary>The binding's converter and format.</summary>
    public Func<object?, object?> Present { get; set; } = value => value;

    /// <summary>The message of the conversion, rule or setter that refused <see cref="Held"/>.</summary>
    public string? Refusal { get; set; }

    /// <summary>
    /// Tells whether a value of the member is the one that the binding last read. It is null when that is unknown.
    /// </summary>
    public Func<object?, bool>? WasLastRead { get; set; }
}
