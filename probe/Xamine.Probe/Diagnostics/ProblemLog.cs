using System.Collections;
using System.Runtime.CompilerServices;
using Xamine.Probe.Adapters;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Diagnostics;

/// <summary>Binding failures and exceptions, one entry for each kind, source position and path.</summary>
public sealed class ProblemLog<T> : IDisposable where T : class
{
    private const int MaxEntries = 500;
    private readonly Dictionary<string, Entry> _entries = [];
    private readonly ConditionalWeakTable<Exception, string> _seenExceptions = new();
    private readonly Dictionary<UiThread, HashSet<T>> _queued = [];
    private readonly IAdapter<T> _adapter;
    private readonly Refs<T> _refs;
    private readonly IdleChanges<T> _changes;
    private readonly ProbeSession _session;
    private uint _sequence;
    private uint _dropped;
    private uint _overflow;
    private int _sweepsWanted;
    private int _sweepsAnswered;

    internal ProblemLog(IAdapter<T> adapter, Refs<T> refs, IdleChanges<T> changes, ProbeSession session)
    {
        _adapter = adapter;
        _refs = refs;
        _changes = changes;
        _session = session;
        AppDomain.CurrentDomain.UnhandledException += OnCrash;
        TaskScheduler.UnobservedTaskException += OnUnobserved;
    }

    /// <summary>
    /// Queues an element for which the framework logged a binding failure. Many failures clear up while a view is
    /// being built, so the element is examined later, and only what is still wrong then is kept.
    /// </summary>
    public void QueueCheck(T element)
    {
        var thread = _adapter.ThreadOf(element);
        lock (_queued)
        {
            if (!_queued.TryGetValue(thread, out var queued))
            {
                _queued[thread] = queued = [];
                thread.Post(() => ExamineQueued(thread));
            }
            queued.Add(element);
        }
    }

    /// <summary>Makes the next read examine all elements, for a logged failure that names none.</summary>
    public void QueueCheckOfAll() => Interlocked.Increment(ref _sweepsWanted);

    /// <summary>Any thread may call this. An exception that passes several handlers counts once.</summary>
    public void RecordException(Exception exception) => Faults.Ignore(() => Record(exception));

    public void Dispose()
    {
        AppDomain.CurrentDomain.UnhandledException -= OnCrash;
        TaskScheduler.UnobservedTaskException -= OnUnobserved;
    }

    /// <summary>After a reload their elements or lines may be gone. The next read finds those that remain.</summary>
    internal void ForgetBindingFailures()
    {
        lock (_entries)
        {
            foreach (var pair in _entries.Where(pair => pair.Value.Thread is not null).ToList())
                _entries.Remove(pair.Key);
        }
        QueueCheckOfAll();
    }

    internal ProblemsReply Read(ProblemsCall call, RequestScope scope)
    {
        if (call.Sweep || Volatile.Read(ref _sweepsWanted) != Volatile.Read(ref _sweepsAnswered))
            _adapter.Threads.ReadOnEach(scope, _changes.Version, Sweep);
        lock (_entries)
        {
            var problems = _entries.Values.Select(entry => entry.Fact).Where(fact => fact.Sequence > call.After);
            return new ProblemsReply
            {
                Problems = [.. problems.OrderBy(fact => fact.Sequence)],
                Latest = _sequence,
                Dropped = Math.Max(_dropped, _overflow),
            };
        }
    }

    private void Record(Exception exception)
    {
        var fact = ExceptionFacts.Describe(exception);
        lock (_entries)
        {
            if (_seenExceptions.TryGetValue(exception, out _))
                return;
            _seenExceptions.Add(exception, fact.Message);
            EntryFor(fact, null).Fact.Count++;
        }
        _session.Log.Write(LogSource.Exception, Deltas.StackLines.TextOf(exception));
    }

    private void OnCrash(object? sender, UnhandledExceptionEventArgs e) => Faults.Ignore(() => _session.Log.Write(
        LogSource.Crash,
        e.ExceptionObject is Exception thrown ? Deltas.StackLines.TextOf(thrown) : $"{e.ExceptionObject}"));

    private void OnUnobserved(object? sender, UnobservedTaskExceptionEventArgs e) =>
        RecordException(e.Exception.InnerException ?? e.Exception);

    private void ExamineQueued(UiThread thread)
    {
        HashSet<T> queued;
        lock (_queued)
        {
            queued = _queued[thread];
            _queued.Remove(thread);
        }
        try
        {
            foreach (var element in queued.Where(element => _adapter.Tree.WindowOf(element) is not null))
                Examine(element, thread);
        }
        catch (Exception fault)
        {
            _session.Log.Write(LogSource.Framework, $"Xamine could not examine a binding: {fault}");
        }
    }

    /// <summary>Yields after each element. The log changes only at the end, so this can start again.</summary>
    private IEnumerable Sweep(UiThread thread)
    {
        var wanted = Volatile.Read(ref _sweepsWanted);
        var failing = new List<T>();
        foreach (var element in _adapter.Tree.Descendants(_adapter.Tree.Windows()))
        {
            if (_adapter.Reader.BindingProblems(element).Any())
                failing.Add(element);
            yield return null;
        }
        Recount(failing, thread);
        Volatile.Write(ref _sweepsAnswered, wanted);
    }

    /// <summary>Counts the failures again, and drops those that their element no longer has.</summary>
    private void Recount(List<T> failing, UiThread thread)
    {
        List<KeyValuePair<string, Entry>> known;
        lock (_entries)
            known = [.. _entries.Where(pair => pair.Value.Thread == thread)];
        foreach (var pair in known)
            pair.Value.Elements.Clear();

        var overflow = new HashSet<string>();
        foreach (var element in failing)
            Examine(element, thread, overflow);
        _overflow = (uint)overflow.Count;

        foreach (var pair in known.Where(pair => pair.Value.Elements.Count == 0))
        {
            var fact = pair.Value.Fact;
            var stillThere = fact.Element is { } id && _refs.TryFind(id) is { } element && _refs.IsCurrent(element, id);
            fact.Element = null;
            if (!stillThere && fact.Kind is not (ProblemKind.NullStep or ProblemKind.NoDataContext))
                continue;
            lock (_entries)
                _entries.Remove(pair.Key);
        }
    }

    private void Examine(T element, UiThread thread, HashSet<string>? overflow = null)
    {
        foreach (var fact in _adapter.Reader.BindingProblems(element))
        {
            fact.Source ??= _adapter.NearestSource(element);
            fact.ElementType = TypeNames.Plain(element.GetType());
            var id = _refs.IdOf(element);
            lock (_entries)
            {
                // If a sweep evicted a current problem, the next sweep would report it as new.
                if (overflow is not null && HasNoRoomFor(fact))
                {
                    overflow.Add(ProblemKey.Of(fact));
                    continue;
                }
                var entry = EntryFor(fact, thread);
                if (entry.Elements.Count == 0)
                    entry.Fact.Element = id;
                if (entry.Elements.Count < Entry.MaxCounted)
                    entry.Elements.Add(id);
                entry.Fact.Count = (uint)entry.Elements.Count;
            }
        }
    }

    private bool HasNoRoomFor(ProblemFact arriving)
    {
        arriving.Message = _session.Secrets.Scrub(arriving.Message);
        return _entries.Count >= MaxEntries && !_entries.ContainsKey(ProblemKey.Of(arriving))
            && _entries.Values.All(entry => entry.Fact.Element is not null);
    }

    private Entry EntryFor(ProblemFact fact, UiThread? thread)
    {
        fact.Message = _session.Secrets.Scrub(fact.Message);
        var key = ProblemKey.Of(fact);
        if (_entries.TryGetValue(key, out var entry))
            return entry;
        if (_entries.Count >= MaxEntries)
        {
            var evicted = _entries
                .OrderBy(pair => pair.Value.Fact.Element is not null)
                .ThenBy(pair => pair.Value.Fact.Sequence)
                .First();
            _entries.Remove(evicted.Key);
            _dropped++;
        }
        fact.Sequence = ++_sequence;
        _session.Changes.RaiseChange();
        return _entries[key] = new Entry(fact, thread);
    }

    private sealed class Entry(ProblemFact fact, UiThread? thread)
    {
        public const int MaxCounted = 10_000;

        public ProblemFact Fact { get; } = fact;

        public UiThread? Thread { get; } = thread;

        public HashSet<uint> Elements { get; } = [];
    }
}
