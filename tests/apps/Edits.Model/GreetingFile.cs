namespace Edits.Model;

/// <summary>Lets a benchmark see when new code runs, whichever tool has put it in the app.</summary>
public static class GreetingFile
{
    public static void KeepCurrent()
    {
        if (Environment.GetEnvironmentVariable("EDITS_GREETING_FILE") is { } path)
        {
            new Thread(() => WriteEachChange(path)) { IsBackground = true }.Start();
        }
    }

    private static void WriteEachChange(string path)
    {
        for (var written = ""; ; Thread.Sleep(2))
        {
            if (Shop.Greeting() is var greeting && greeting != written)
            {
                File.WriteAllText(path, written = greeting);
            }
        }
    }
}
