namespace Xamine.Testing;

/// <summary>Assertions about an element. Each waits until it holds, or throws when its time is up.</summary>
public partial class LocatorAssertions
{
    private readonly Locator _locator;
    private readonly bool _isNegated;

    internal LocatorAssertions(Locator locator, bool isNegated) => (_locator, _isNegated) = (locator, isNegated);

    /// <summary>The same assertions, waiting for the opposite.</summary>
    public LocatorAssertions Not => new(_locator, !_isNegated);

    /// <summary>Waits until the element's text has this in it.</summary>
    public Task ToContainTextAsync(
        string expected,
        TimeSpan? timeout = null,
        [CallerFilePath] string sourceFile = "",
        [CallerLineNumber] int sourceLine = 0) => WaitAsync(
            new Expectation("text") { Expected = expected, Comparison = "contains" }, timeout, sourceFile, sourceLine);

    private Task WaitAsync(Expectation expectation, TimeSpan? timeout, string file, int line) =>
        (expectation with { Selector = _locator.Selector, IsNegated = _isNegated })
            .WaitAsync(_locator.Window, timeout, file, line);
}
