using System.Text;
using Xamine.Probe.Json;

namespace Xamine.Probe.Hosting;

/// <summary>The files through which Xamine and this run of the app find each other.</summary>
internal sealed class RunFolder(string path)
{
#if NET
    public static uint ProcessId => (uint)Environment.ProcessId;
#else
    public static uint ProcessId { get; } = (uint)System.Diagnostics.Process.GetCurrentProcess().Id;
#endif

    public string Location => path;

    public static ProbeConfig ReadConfig(string file) =>
        JsonReader.ReadAndWipe(HeldFiles.Read(file), ProbeConfig.Read);

    public string PathOf(string name) => Path.Combine(path, name);

    /// <summary>Of the processes that one launch starts, the first with a UI is the app.</summary>
    public bool TryClaim()
    {
        try
        {
            new FileStream(PathOf("claim"), FileMode.CreateNew).Dispose();
            return true;
        }
        catch (IOException) when (File.Exists(PathOf("claim")))
        {
            return false;
        }
    }

    public void WriteStatus(ProbeStatus status)
    {
        status.Version = Protocol.Version;
        status.Pid = ProcessId;
        var json = JsonWriter.Encode(status);
        TryWrite("status.json", Encoding.UTF8.GetString(json.Buffer, 0, json.Length));
    }

    public bool TryWrite(string name, string text)
    {
        var target = PathOf(name);
        var draft = PathOf($"{name}.{ProcessId}.tmp");
        try
        {
            File.WriteAllText(draft, text);
            HeldFiles.Replace(draft, target);
            return true;
        }
        catch (Exception exception) when (HeldFiles.IsRefusal(exception))
        {
            return false;
        }
    }
}
