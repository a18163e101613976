namespace Xamine.Testing;

/// <summary>Assertions about a window. Each waits until it holds, or throws when its time is up.</summary>
public partial class WindowAssertions
{
    private readonly XamineWindow _window;

    internal WindowAssertions(XamineWindow window) => _window = window;

    private Task WaitAsync(Expectation expectation, TimeSpan? timeout, string file, int line) =>
        expectation.WaitAsync(_window, timeout, file, line);
}
