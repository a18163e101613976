using Xamine.Probe.Experiments;

namespace Xamine.Probe.Adapters;

/// <summary>The primitive steps of an experiment.</summary>
public interface IEditor<in T> where T : class
{
    /// <summary>The framework's own types that text can be read as. The brush is the first.</summary>
    IReadOnlyList<ValueKind> Kinds { get; }

    /// <summary>Returns null for a property that the framework does not manage.</summary>
    Slot? PropertySlot(T element, string name);

    Slot ClassSlot(T element, string name);

    /// <summary>The element's own dictionary, which is made if it has none.</summary>
    ResourceScope OwnResources(T element);

    /// <summary>Runs layout now, so that a bad value throws here and not in the app's loop.</summary>
    void Layout(T window);

    /// <summary>Pushes an undo action for each change, so that a partial failure can be undone too.</summary>
    void Force(T element, IReadOnlyCollection<ControlState> states, Stack<Action> undo);
}
