namespace Xamine.Probe.Hosting;

/// <summary>The way into an adapter assembly. Both members are called off the UI thread.</summary>
public interface IAdapterEntry
{
    /// <summary>Whether the app has made its UI thread. Until then, touching the framework would break it.</summary>
    bool IsUiRunning { get; }

    /// <summary>Called on a launch as soon as the framework has loaded, to listen to what it logs from the start.</summary>
    void Prepare();

    IUiService Start(ProbeSession session);
}
