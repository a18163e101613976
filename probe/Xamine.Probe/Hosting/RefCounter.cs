using System.Globalization;

namespace Xamine.Probe.Hosting;

/// <summary>Numbers refs so that none is used twice in a session, even when a run ends in a crash.</summary>
internal sealed class RefCounter(RunFolder folder, uint lastUsed)
{
    private const uint Block = 100;
    private readonly object _gate = new();
    private int _last = (int)lastUsed;
    private uint _reserved = lastUsed;

    public uint Last => (uint)Volatile.Read(ref _last);

    public uint Next() => (uint)Interlocked.Increment(ref _last);

    /// <summary>Saves the highest ref in use. Call it before any ref leaves the process.</summary>
    public void Persist()
    {
        lock (_gate)
        {
            if (Last <= _reserved)
                return;
            var reserved = (Last / Block + 1) * Block;
            if (folder.TryWrite("last-ref", reserved.ToString(CultureInfo.InvariantCulture)))
                _reserved = reserved;
        }
    }
}
