namespace Awkward;

/// <summary>Knows which removed elements are still in memory.</summary>
public sealed class Census
{
    private readonly List<WeakReference> _removed = [];
    private int _removedInAll;

    public void NoteRemoved(object element)
    {
        _removed.Add(new WeakReference(element));
        _removedInAll++;
    }

    /// <summary>The elements removed so far, those of them that live on, and the heap's kilobytes.</summary>
    public string Take()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect();
        _removed.RemoveAll(element => !element.IsAlive);
        _removed.TrimExcess();
        return FormattableString.Invariant(
            $"{_removedInAll} {_removed.Count} {GC.GetGCMemoryInfo(GCKind.FullBlocking).PromotedBytes / 1024}");
    }
}
