namespace Xamine.Probe.Adapters;

/// <summary>Brings the UI up to date after the app's code has changed.</summary>
public interface IRefresher<in T> where T : class
{
    /// <summary>Drops what the calling thread's bindings remember of the members of classes.</summary>
    void ForgetMembers();

    /// <summary>Reads again each binding whose path or converter has one of the names.</summary>
    void ReadBindings(T element, Deltas.OutdatedNames names);

    /// <summary>Has an element that has a command ask it again whether it can execute.</summary>
    void RequeryCommand(T element);

    /// <summary>Has the element measured and drawn again.</summary>
    void Redraw(T element);
}
