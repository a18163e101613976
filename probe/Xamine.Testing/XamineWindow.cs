using Xamine.Testing.Results;

namespace Xamine.Testing;

/// <summary>One window of an app, or all of them.</summary>
public partial class XamineWindow
{
    internal XamineWindow(XamineProcess process, string? name) => (Process, Name) = (process, name);

    internal XamineProcess Process { get; }

    internal string? Name { get; }

    /// <summary>Names an element by a selector, such as <c>#save</c>. It is looked up anew at each use.</summary>
    public Locator Locator(string selector) => new(this, selector);

    internal async Task<TResult> RunAsync<TResult>(Call call, CommandOptions? options, string file, int line)
        where TResult : CommandResult, new()
    {
        call.With("window", Name).With("timeout", options?.Timeout?.TotalSeconds);
        var reply = await Process.StepAsync(options?.AddTo(call) ?? call, file, line).ConfigureAwait(false);
        var result = reply.ResultAs<TResult>() ?? new();
        result.Output = reply.Output;
        return result;
    }
}
