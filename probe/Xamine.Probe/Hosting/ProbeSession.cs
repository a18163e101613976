using Xamine.Probe.Diagnostics;
using Xamine.Probe.Input;
using Xamine.Probe.Observation;
using Xamine.Probe.Values;

namespace Xamine.Probe.Hosting;

/// <summary>The state that every client of a session shares.</summary>
public sealed class ProbeSession
{
    internal ProbeSession(ProbeConfig config)
    {
        Folder = new RunFolder(config.Folder);
        Access = config.Access;
        ReloadAccess = config.IsLaunched ? Access.Input : Access.Mutate;
        RefCounter = new RefCounter(Folder, config.LastRef);
        Secrets.Reveal(config.Reveal);
        Log = new LogFile(Folder.PathOf("probe.log"), Secrets);
        InputLock.Releasing += Changes.RaiseChange;
    }

    public Secrets Secrets { get; } = new();

    public LogFile Log { get; }

    internal RunFolder Folder { get; }

    internal RefCounter RefCounter { get; }

    internal InputLock InputLock { get; } = new();

    internal ChangeSignal Changes { get; } = new();

    internal Access Access { get; set; }

    /// <summary>A restart already runs the edited code, and needs no more than input.</summary>
    internal Access ReloadAccess { get; }
}
