using System.Runtime.CompilerServices;

namespace Edits.Model;

/// <summary>Knows which elements have left the screen, and which of those are still in memory.</summary>
public sealed class Departures
{
    private readonly ConditionalWeakTable<object, object?> _seen = [];
    private int _seenInAll;
    private int _shown;

    public void NoteShown(IEnumerable<object> elements)
    {
        _shown = 0;
        foreach (var element in elements)
        {
            _shown++;
            _seenInAll += _seen.TryAdd(element, null) ? 1 : 0;
        }
    }

    /// <summary>The elements that have left, those of them that live on, and the heap's kilobytes.</summary>
    public string Count()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        var kilobytes = GC.GetTotalMemory(forceFullCollection: true) / 1024;
        return FormattableString.Invariant($"{_seenInAll - _shown} {_seen.Count() - _shown} {kilobytes}");
    }
}
