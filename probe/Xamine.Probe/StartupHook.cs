using Xamine.Probe.Hosting;

/// <summary>The runtime calls this at start-up, or when Xamine attaches. Its name and place are fixed.</summary>
internal static class StartupHook
{
    public static void Initialize()
    {
        try
        {
            Bootstrap.Start();
        }
        catch (Exception)
        {
            // An exception here aborts the app. Xamine reports the missing answer.
        }
    }
}
