using Xamine.Probe.Experiments;

namespace Xamine.Probe.Reload;

/// <summary>The changes of one reload on one UI thread, until they are kept or undone.</summary>
internal sealed class Transaction(IReadOnlyList<ValueKind> kinds)
{
    private readonly Stack<Action> _undo = new();
    private readonly Stack<Action> _atEnd = new();

    /// <summary>The framework's own types that a literal can be read as.</summary>
    public IReadOnlyList<ValueKind> Kinds => kinds;

    public List<KeptMember> Kept { get; } = [];

    public HashSet<object> Changed { get; } = new(ReferenceEqualityComparer.Instance);

    public void OnUndo(Action undo) => _undo.Push(undo);

    /// <summary>Runs the action once all steps have run, or have been undone.</summary>
    public void AtEnd(Action action) => _atEnd.Push(action);

    public void End()
    {
        while (_atEnd.TryPop(out var action))
            action();
    }

    /// <summary>Returns false if a step could not be undone. The others still are.</summary>
    public bool Undo()
    {
        var isWhole = true;
        while (_undo.TryPop(out var action) || _atEnd.TryPop(out action))
        {
            try
            {
                action();
            }
            catch (Exception)
            {
                isWhole = false;
            }
        }
        return isWhole;
    }
}
