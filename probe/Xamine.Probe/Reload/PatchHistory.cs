using System.Collections.Concurrent;
using System.Runtime.CompilerServices;

namespace Xamine.Probe.Reload;

/// <summary>
/// The patches so far, and how many of them each instance has. A view that is in no window cannot be found, so it
/// gets its patches when it comes back. The history belongs to the process, since the edits outlast a session.
/// </summary>
internal sealed class PatchHistory<T>(IXamlRuntime<T> runtime, IReadOnlyList<Experiments.ValueKind> kinds)
    where T : class
{
    private const string FillSlot = "Xamine.Reload.Fill";

    private readonly ConditionalWeakTable<object, StrongBox<int>> _generations = new();
    private readonly ConcurrentDictionary<string, Action<object>?> _fills = new();
    private CompiledPatch[] _patches = [];
    private bool _isWatching;

    public Action<Exception>? OnLateFailure { get; set; }

    /// <summary>Makes later instances come from the document, and returns the undo.</summary>
    public Action Override(XamlDocument document, Action<object> fill, int generation)
    {
        void Use(Action<object>? wanted)
        {
            runtime.Compiler.Override(document, wanted);
            _fills[KeyOf(document)] = wanted;
        }

        // The class of a view that was not in the build has nothing else to call.
        if (_fills.IsEmpty)
            AppDomain.CurrentDomain.SetData(FillSlot, (object view, string name) => FillOf(name)?.Invoke(view));
        var earlier = FillOf(KeyOf(document));
        Use(root =>
        {
            fill(root);
            GenerationOf(root).Value = generation;
        });
        return () => Use(earlier);
    }

    public void Add(IEnumerable<CompiledPatch> patches)
    {
        _patches = [.. _patches, .. patches];
        if (_isWatching)
            return;
        _isWatching = true;
        runtime.WatchArrivals(CatchUp);
    }

    /// <summary>Gives the roots the patches that they lack, and returns how many each new patch has reached.</summary>
    public List<uint> Apply(List<object> roots, List<CompiledPatch> added, Transaction transaction)
    {
        var had = roots.ToDictionary(
            root => root, root => GenerationOf(root).Value, ReferenceEqualityComparer.Instance);
        var oldest = had.Values.DefaultIfEmpty().Min();
        var counts = new List<uint>();
        foreach (var patch in _patches.Where(each => each.Generation > oldest).Concat(added))
        {
            var instances = roots.FindAll(root => had[root] < patch.Generation && IsFor(patch, root))
                .DistinctBy(IdentityOf, ReferenceEqualityComparer.Instance).ToList();
            instances.ForEach(root => Run(patch, root, transaction));
            counts.Add((uint)instances.Count);
        }
        return [.. counts.TakeLast(added.Count)];
    }

    /// <summary>Lists the objects in these elements, or in the app, that some patch is for.</summary>
    public List<object> RootsIn(IEnumerable<T?> elements, List<CompiledPatch> added)
    {
        var kinds = _patches.Concat(added)
            .DistinctBy(patch => patch.Patch.RootClass ?? KeyOf(patch.Patch.Document)).ToList();
        var roots = elements.SelectMany(runtime.RootsIn).Where(root => kinds.Exists(patch => IsFor(patch, root)));
        return [.. roots.Distinct(ReferenceEqualityComparer.Instance).OfType<object>()];
    }

    private static string KeyOf(XamlDocument document) => document.Class ?? $"{document.Assembly}/{document.Resource}";

    private Action<object>? FillOf(string key) => _fills.GetValueOrDefault(key);

    private bool IsFor(CompiledPatch patch, object root) => patch.Patch.RootClass is null
        ? runtime.IsDictionaryOf(root, patch.Patch.Document)
        : patch.RootClass?.IsInstanceOfType(root) == true;

    private object IdentityOf(object root) => runtime.IdentityOf(root);

    private StrongBox<int> GenerationOf(object root) => _generations.GetOrCreateValue(IdentityOf(root));

    private void Run(CompiledPatch patch, object root, Transaction transaction)
    {
        var generation = GenerationOf(root);
        var earlier = generation.Value;
        transaction.OnUndo(() => generation.Value = earlier);
        generation.Value = patch.Generation;
        using var names = runtime.Compiler.NamesOf(root);
        try
        {
            var objects = new LiveObjects(patch, root, names, runtime.Members);
            new PatchRun(patch, objects, runtime.Members, transaction).Run();
        }
        catch (Exception thrown) when (thrown is not PatchException)
        {
            throw PatchException.Of(PatchFailureCause.Unsupported, thrown, runtime.Compiler, patch.PositionAt(0));
        }
    }

    /// <summary>The app's dictionaries are looked at too, since a change of theme may have brought one back.</summary>
    private void CatchUp(List<T> elements)
    {
        var transaction = new Transaction(kinds);
        try
        {
            runtime.OnArrived(elements);
            if (RootsIn(elements.Prepend(null), []) is not { Count: > 0 } roots)
                return;
            Apply(roots, [], transaction);
            transaction.End();
        }
        catch (Exception thrown)
        {
            transaction.Undo();
            const string Message = "A view was in no window during a reload, and cannot take the edit; "
                + "xamine restart --replay shows it";
            var place = Path.GetFileName((thrown as PatchException)?.Failure.Source?.File);
            OnLateFailure?.Invoke(new InvalidOperationException($"{Message} ({place}: {thrown.Message})"));
        }
    }
}
