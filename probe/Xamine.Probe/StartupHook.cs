using Xamine.Probe.Hosting;

/// <summary>The runtime calls this at start-up, or when Xamine attaches. Its name and place are fixed.</summary>
internal static class StartupHook
{
    /// <summary>The native loader calls this. The runtime requires this signature.</summary>
    public static int Load(string unused)
    {
        Initialize();
        return 0;
    }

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
