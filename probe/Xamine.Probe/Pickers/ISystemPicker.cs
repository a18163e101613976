using Xamine.Probe.Hosting;

namespace Xamine.Probe.Pickers;

/// <summary>A system file dialog that is open in this process. All methods except Enter wait until it closes.</summary>
internal interface ISystemPicker
{
    IntPtr Handle { get; }

    string Title { get; }

    /// <summary>With <paramref name="isMissing"/>, the path must not exist when the app gets it.</summary>
    void Accept(string path, bool isMissing, RequestScope scope);

    void Enter(string path, RequestScope scope);

    /// <summary>Accepts the name in the dialog, which must still be <paramref name="entered"/>.</summary>
    /// <remarks>If no path was entered, it does not confirm an overwrite.</remarks>
    void Confirm(string? entered, RequestScope scope);

    void Cancel(RequestScope scope);
}
