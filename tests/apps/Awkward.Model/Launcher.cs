namespace Awkward.Pages;

/// <summary>A page that starts the real app and ends its own process, before any window is shown.</summary>
public sealed class Launcher
{
    public Launcher()
    {
        // The session has to have taken this process for the app.
        var sessions = new DirectoryInfo("sessions");
        SpinWait.SpinUntil(() => sessions.EnumerateFiles("status.json", new EnumerationOptions
        {
            RecurseSubdirectories = true,
            MaxRecursionDepth = 2,
        }).Any());
        Successor.Launch();
    }
}
