namespace Awkward;

/// <summary>Tells the suite what happened in an app that has no window to show it in.</summary>
internal static class EventFile
{
    public static void Add(string line) => File.AppendAllText("events.txt", line + "\n");
}
