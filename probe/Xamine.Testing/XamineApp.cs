namespace Xamine.Testing;

/// <summary>An app that runs for one test, with data folders of its own. Disposing it ends the app.</summary>
public sealed class XamineApp : XamineWindow, IAsyncDisposable
{
    private XamineApp(XamineProcess process, string tracePath) : base(process, null) => TracePath = tracePath;

    /// <summary>The HTML page with each step and its picture. It is written when the app is disposed.</summary>
    public string TracePath { get; }

    /// <summary>Builds and starts an app, and waits for its first window.</summary>
    /// <param name="project">A project, folder, solution, dll or executable, relative to the test's file.</param>
    /// <param name="options">How to build and start it.</param>
    /// <param name="test">The name of the trace.</param>
    /// <param name="sourceFile">The compiler gives this.</param>
    public static async Task<XamineApp> LaunchAsync(
        string project,
        LaunchOptions? options = null,
        [CallerMemberName] string test = "",
        [CallerFilePath] string sourceFile = "")
    {
        var process = new XamineProcess();
        try
        {
            var reply = await process.SendAsync(new Opening(test, sourceFile, project, options ?? new()))
                .ConfigureAwait(false);
            return new XamineApp(process, reply.TracePath ?? "");
        }
        catch (Exception)
        {
            await process.DisposeAsync().ConfigureAwait(false);
            throw;
        }
    }

    /// <summary>Returns the variable XAMINE_SECRET_<paramref name="name"/>, which no trace or message shows.</summary>
    public static string Secret(string name) => Environment.GetEnvironmentVariable($"XAMINE_SECRET_{name}")
        ?? throw new InvalidOperationException($"the secret {name} has no value; set XAMINE_SECRET_{name}");

    /// <summary>Limits locators and commands to the window that has this title, type or #name when they run.</summary>
    public XamineWindow InWindow(string window) => new(Process, window);

    /// <summary>Ends the app and writes the trace. It throws if the app has crashed or has a new problem.</summary>
    public ValueTask DisposeAsync() => Process.DisposeAsync();

    private sealed record Opening(string Test, string SourceFile, string Project, LaunchOptions Options);
}
