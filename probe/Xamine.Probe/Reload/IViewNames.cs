namespace Xamine.Probe.Reload;

/// <summary>The name scope of one view. Disposing of it ends the changes.</summary>
public interface IViewNames : IDisposable
{
    object? Find(string name);

    /// <summary>Gives the name to another object, or to none.</summary>
    void Assign(string name, object? element);
}
