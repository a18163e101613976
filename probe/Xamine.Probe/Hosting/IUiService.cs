namespace Xamine.Probe.Hosting;

/// <summary>Answers the calls that concern the UI, whatever the framework's element type is.</summary>
public interface IUiService : IDisposable
{
    string Framework { get; }

    string FrameworkVersion { get; }

    Reply Handle(IMethod method, RequestScope scope);

    /// <summary>The client has disconnected.</summary>
    void Abandon(uint client);
}
