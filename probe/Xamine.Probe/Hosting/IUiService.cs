namespace Xamine.Probe.Hosting;

/// <summary>Answers the calls that concern the UI, whatever the framework's element type is.</summary>
public interface IUiService : IDisposable
{
    string Framework { get; }

    string FrameworkVersion { get; }

    Reply Handle(IMethod method, RequestScope scope);

    /// <summary>Releases what a disconnected client held.</summary>
    void OnDisconnect(uint client);
}
