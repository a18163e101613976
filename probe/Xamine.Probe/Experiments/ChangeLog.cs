using Xamine.Probe.Adapters;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Experiments;

/// <summary>Records changes. The latest change to a target is the active one, so any can be undone first.</summary>
internal sealed class ChangeLog<T>(IAdapter<T> adapter, ProbeSession session) : IDisposable where T : class
{
    private const int MaxEntries = 500;
    private readonly List<Entry> _entries = [];
    private uint _last;
    private uint _dropped;
    private volatile bool _isClosed;

    public ChangeFact Set(T window, T element, SetCall call)
    {
        var change = new ValidatedChange<T>(adapter, session.Secrets, element, call);
        var fact = change.Fact;
        var earlier = AppliedEntries()
            .Where(other => other.Override?.Holder == change.Holder)
            .LastOrDefault(other => other.Fact.Subject == fact.Subject && other.Fact.Name == fact.Name);
        var slot = earlier?.Override?.Slot ?? change.Slot;
        fact.Before = Text(slot.Value);
        fact.Asked = Text(change.Value);
        fact.Status = ChangeStatus.Valid;
        if (earlier is not null)
        {
            fact.Redefines = earlier.Fact.Redefines;
            fact.Definition = earlier.Fact.Definition;
        }
        var replaced = earlier?.Override?.Replaced ?? (earlier is null ? LocalValue(element, call) : null);
        if (call.DryRun)
            return fact;
        if (_isClosed || AppliedEntries().Count >= MaxEntries)
        {
            throw new ProbeException(
                ErrorCode.LimitExceeded,
                _isClosed ? "the session has closed" : $"{MaxEntries} changes are active; reset some");
        }

        try
        {
            slot.Apply(change.Value);
            adapter.Editor.Layout(window);
        }
        catch (Exception thrown) when (thrown is not ProbeException)
        {
            Revert(slot, earlier);
            adapter.Editor.Layout(window);
            throw new ProbeException(
                ErrorCode.OutcomeNotReached,
                session.Secrets.Scrub($"the change was undone, because it threw {ExceptionFacts.Summary(thrown)}"));
        }

        fact.After = Text(slot.Value);
        fact.Status = ChangeStatus.Active;
        if (earlier is not null)
            earlier.Fact.Status = ChangeStatus.Shadowed;
        Keep(new Entry(fact, new Override(adapter.ThreadOf(element), change.Holder, slot, change.Value, replaced)));
        session.Log.Write(LogSource.Framework, $"Xamine changed {fact.Name} of e{fact.Element}");
        return fact;
    }

    public ChangeList Reset(ResetCall call, RequestScope scope)
    {
        var chosen = AppliedEntries().FindAll(entry => call.Change is null || entry.Fact.Number == call.Change);
        if (call.Change is { } number && (number == 0 || number > _last))
            throw new ProbeException(ErrorCode.InvalidArgument, $"this run has no change c{number}");
        foreach (var group in Enumerable.Reverse(chosen).GroupBy(entry => entry.Override?.Thread))
            group.Key?.Run(scope, () => group.ToList().ForEach(Undo));
        return new ChangeList { Changes = chosen.ConvertAll(entry => entry.Fact) };
    }

    public ChangeList History()
    {
        lock (_entries)
            return new ChangeList { Changes = _entries.ConvertAll(entry => entry.Fact), Dropped = _dropped };
    }

    /// <summary>Returns the number of the active change to a property.</summary>
    public uint? ActiveChange(T element, string property) => AppliedEntries()
        .Where(entry => entry.Override?.Holder == element && entry.Fact.Name == property)
        .FirstOrDefault(entry => entry.Fact is { Subject: Subject.Property, Status: ChangeStatus.Active })
        ?.Fact.Number;

    /// <summary>Returns the local value or binding that a change to the property has replaced.</summary>
    public Candidate? ReplacedValue(T element, string property) =>
        AppliedEntries()
            .Find(entry => entry.Override?.Holder == element && entry.Fact.Name == property)
            ?.Override?.Replaced;

    public void Dispose()
    {
        _isClosed = true;
        foreach (var thread in adapter.Threads)
        {
            thread.PostGuarded(session.Log, "undo its changes", () =>
            {
                var applied = AppliedEntries().Where(entry => entry.Override?.Thread == thread);
                foreach (var entry in applied.Reverse())
                    Undo(entry);
            });
        }
    }

    private static void Revert(Slot slot, Entry? earlier)
    {
        if (earlier?.Override is { } applied)
            slot.Apply(applied.Value);
        else
            slot.Restore();
    }

    private Candidate? LocalValue(T element, SetCall call) =>
        (call.Subject == Subject.Property ? adapter.Reader.Candidates(element, call.Name) : null)
            ?.CandidatesOn(element)
            .FirstOrDefault(candidate => candidate.Source == ValueSource.Local);

    private List<Entry> AppliedEntries()
    {
        lock (_entries)
            return _entries.FindAll(entry => entry.Override is not null);
    }

    private string? Text(object? value) =>
        value is null || value == Slot.Absent ? null : session.Secrets.Scrub(adapter.Inspector.Describe(value));

    private void Keep(Entry entry)
    {
        lock (_entries)
        {
            entry.Fact.Number = ++_last;
            _entries.Add(entry);
            if (_entries.Count > MaxEntries && _entries.Remove(_entries.First(old => old.Override is null)))
                _dropped++;
        }
    }

    private void Undo(Entry entry)
    {
        if (entry.Override is not { Slot: var slot })
            return;
        var wasActive = entry.Fact.Status == ChangeStatus.Active;
        entry.Override = null;
        entry.Fact.Status = ChangeStatus.Reset;
        if (!wasActive)
            return;
        var earlier = AppliedEntries().LastOrDefault(other => other.Override?.Slot == slot);
        if (earlier is not null)
            earlier.Fact.Status = ChangeStatus.Active;
        try
        {
            Revert(slot, earlier);
        }
        catch (Exception thrown)
        {
            // The value is restored before an app's handler throws, and the other changes must still be undone.
            session.Log.Write(LogSource.Exception, thrown.ToString());
        }
    }

    private sealed class Entry(ChangeFact fact, Override applied)
    {
        public ChangeFact Fact { get; } = fact;

        /// <summary>This is cleared on undo, so that the history keeps no element alive.</summary>
        public Override? Override { get; set; } = applied;
    }

    private sealed class Override(UiThread thread, object holder, Slot slot, object? value, Candidate? replaced)
    {
        public UiThread Thread { get; } = thread;

        public object Holder { get; } = holder;

        public Slot Slot { get; } = slot;

        public object? Value { get; } = value;

        public Candidate? Replaced { get; } = replaced;
    }
}
