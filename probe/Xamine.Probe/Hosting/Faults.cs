namespace Xamine.Probe.Hosting;

internal static class Faults
{
    /// <summary>Runs code of the app whose failure must stop nothing else.</summary>
    public static void Ignore(Action work)
    {
        try
        {
            work();
        }
        catch (Exception)
        {
            // An exception's text is the app's code too, so describing it could throw again.
        }
    }
}
