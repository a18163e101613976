using Xamine.Probe.Diagnostics;
using Xamine.Probe.Hosting;
using Xamine.Probe.Values;
using Xamine.Probe.Wire;

namespace Xamine.Probe.Tests;

public sealed class HeldFileTests : IDisposable
{
    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory();

    public void Dispose() => _folder.Delete(recursive: true);

    [Fact]
    public void AFileIsReadOnceItsHolderLetsGo()
    {
        var path = Path.Combine(_folder.FullName, "probe.json");
        File.WriteAllBytes(path, [1, 2, 3]);
        byte[] read = [];
        var reader = new Thread(() => read = HeldFiles.Read(path));
        using (new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.None))
        {
            Assert.Throws<IOException>(() => File.ReadAllBytes(path));
            reader.Start();
            SpinWait.SpinUntil(() => reader.ThreadState.HasFlag(ThreadState.WaitSleepJoin) || !reader.IsAlive);
        }
        reader.Join();
        Assert.Equal([1, 2, 3], read);
    }

    [Fact]
    public void ALogThatCannotBeRotatedLosesNoRecord()
    {
        var path = Path.Combine(_folder.FullName, "probe.log");
        File.WriteAllBytes(path, new byte[3 * 1024 * 1024]);
        Directory.CreateDirectory(path + ".1");
        new LogFile(path, new Secrets()).Write(LogSource.Crash, "the last words");
        Assert.Contains("the last words", File.ReadAllText(path), StringComparison.Ordinal);
    }
}
