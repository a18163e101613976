namespace Xamine.Testing;

/// <summary>A condition to wait for, as the xamine process reads it.</summary>
internal sealed record Expectation(string Kind)
{
    public string? Selector { get; init; }

    public string? Window { get; init; }

    public string? Property { get; init; }

    public string? Expected { get; init; }

    public string? Comparison { get; init; }

    public bool IsNegated { get; init; }

    public double? TimeoutSeconds { get; init; }

    public Task WaitAsync(XamineWindow window, TimeSpan? timeout, string file, int line) => window.Process
        .StepAsync(this with { Window = window.Name, TimeoutSeconds = timeout?.TotalSeconds }, file, line);
}
