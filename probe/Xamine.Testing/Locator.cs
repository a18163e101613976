using Xamine.Testing.Results;

namespace Xamine.Testing;

/// <summary>A selector in an app. An action waits until it matches one element that is ready.</summary>
public partial class Locator
{
    internal Locator(XamineWindow window, string selector) => (Window, Selector) = (window, selector);

    /// <summary>The selector, as the command line takes it.</summary>
    public string Selector { get; }

    internal XamineWindow Window { get; }

    /// <summary>Names an element inside this one.</summary>
    public Locator Descendant(string selector) => new(Window, $"{Selector} {selector}");

    /// <summary>Names one of the matches, counted from 0.</summary>
    public Locator Nth(int index) => new(Window, $"{Selector}:nth({Call.Text(index + 1)})");

    /// <inheritdoc/>
    public override string ToString() => Selector;

    private Task<TResult> RunAsync<TResult>(Call call, CommandOptions? options, string file, int line)
        where TResult : CommandResult, new() => Window.RunAsync<TResult>(call, options, file, line);
}
