namespace Xamine.Probe.Hosting;

/// <summary>The entry point of an adapter assembly. Its members are called off the UI thread.</summary>
public interface IAdapterEntry
{
    /// <summary>Whether the app has made its UI thread. Until then, touching the framework would break it.</summary>
    bool IsUiRunning { get; }

    /// <summary>Starts listening to the framework's log. A launch calls it once the framework has loaded.</summary>
    void Prepare();

    IUiService Start(ProbeSession session);
}
