namespace Xamine.Probe.Hosting;

/// <summary>Windows refuses a file that another process holds open, as scanners and indexers do for a moment.</summary>
internal static class HeldFiles
{
    private const int Tries = 40;
    private const int PauseMs = 25;

    /// <summary>Does not keep Xamine from replacing the file meanwhile.</summary>
    public static byte[] Read(string path)
    {
        byte[] bytes = [];
        WhenReleased(() =>
        {
            using var reader = new BinaryReader(
                new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete, 1));
            bytes = reader.ReadBytes((int)reader.BaseStream.Length);
        });
        return bytes;
    }

    public static void Delete(string path) => WhenReleased(() => File.Delete(path));

    public static void Replace(string draft, string target) => WhenReleased(() =>
    {
        if (File.Exists(target))
            File.Replace(draft, target, null);
        else
            File.Move(draft, target);
    });

    public static bool IsRefusal(Exception exception) => exception is IOException or UnauthorizedAccessException;

    private static void WhenReleased(Action attempt)
    {
        for (var tries = 1; ; tries++)
        {
            try
            {
                attempt();
                return;
            }
            catch (Exception exception) when (tries < Tries && IsRefusal(exception)
                && exception is not (FileNotFoundException or DirectoryNotFoundException))
            {
                Thread.Sleep(PauseMs);
            }
        }
    }
}
