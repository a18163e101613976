using Xamine.Probe.Hosting;

namespace Xamine.Probe.Pickers;

/// <summary>A file dialog of the system's that is open in this process. But for Enter, its methods return once it has closed.</summary>
internal interface ISystemPicker
{
    string Title { get; }

    /// <summary>With <paramref name="isMissing"/>, nothing is to be at the path when the app gets it.</summary>
    void Accept(string path, bool isMissing, RequestScope scope);

    void Enter(string path, RequestScope scope);

    void Confirm(RequestScope scope);

    void Cancel(RequestScope scope);
}
