using Xamine.Probe.Adapters;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Reload;

/// <summary>Answers the calls of a XAML reload. An edit that fails at any point is undone.</summary>
internal sealed class XamlReloader<T>(IAdapter<T> adapter, ElementServices<T> services, ProbeSession session)
    where T : class
{
    private static readonly object Gate = new();
    private static IXamlRuntime<T>? _runtime;
    private static PatchHistory<T>? _history;

    private IXamlRuntime<T> Runtime => _runtime ??= adapter.CreateXamlRuntime();

    private PatchHistory<T> History => _history ??= new PatchHistory<T>(Runtime, adapter.Editor.Kinds);

    public XamlFacts Describe(DescribeXamlCall call)
    {
        lock (Gate)
            return new XamlDescriber(Runtime.Members).Describe(call);
    }

    public PatchReply Patch(PatchXamlCall call, RequestScope scope)
    {
        lock (Gate)
        {
            var reply = new PatchReply { Instances = call.Patches.ConvertAll(_ => 0u) };
            var undo = new List<(UiThread Thread, Func<bool> Run)>();
            try
            {
                Patch(call, scope, reply, undo);
            }
            catch (PatchException stop)
            {
                var results = Enumerable.Reverse(undo).Select(step => TryUndo(step.Thread, step.Run, scope)).ToList();
                stop.Failure.IsPartlyApplied |= results.Contains(false);
                stop.Failure.Message = session.Secrets.Scrub(stop.Failure.Message);
                reply.Failure = stop.Failure;
            }
            // An earlier thread has the patch, and a later one is busy.
            catch (ProbeException busy) when (undo.Count > 0)
            {
                reply.Failure = new PatchFailure
                {
                    Cause = PatchFailureCause.Unsupported,
                    IsPartlyApplied = true,
                    Message = busy.Message,
                };
            }
            return reply;
        }
    }

    private static bool TryUndo(UiThread thread, Func<bool> undo, RequestScope scope)
    {
        try
        {
            return thread.Run(scope, undo);
        }
        catch (ProbeException)
        {
            return false;
        }
    }

    private void Patch(PatchXamlCall call, RequestScope scope, PatchReply reply, List<(UiThread, Func<bool>)> undo)
    {
        Preview.AppAssemblies.Load();
        var (generation, threads) = (SourceMap.Generation + 1, adapter.Threads);
        var documents = call.Units.SelectMany(unit => unit.Documents)
            .Concat(call.Patches.SelectMany(patch => patch.Parts.Append(patch.Document)));
        foreach (var document in documents)
            document.File = SourceMap.Tagged(document.File, generation);
        var fills = threads[0].Run(scope, () => call.Units.ConvertAll(unit => Compile(unit, call.Compiler)));
        if (call.IsTrial)
            return;

        History.OnLateFailure = services.Problems.RecordException;
        var patches = call.Patches.ConvertAll(
            patch => new CompiledPatch(patch, generation, Runtime.Compiler, call.Compiler));
        foreach (var thread in threads)
        {
            var transaction = new Transaction(adapter.Editor.Kinds);
            thread.Run(scope, () =>
            {
                // A view that a patch makes must already come from its new text.
                foreach (var (unit, fill) in thread == threads[0] ? call.Units.Zip(fills) : [])
                    transaction.OnUndo(History.Override(unit.Documents[0], fill, generation));
                Apply(patches, call.DefaultStyles, transaction, reply);
                // The caller may have given up by now, and the history must still be right.
                if (thread == threads[^1])
                    Commit(call, patches);
            });
            undo.Add((thread, transaction.Undo));
        }
    }

    private Action<object> Compile(XamlUnit unit, string compiler)
    {
        try
        {
            return Runtime.Compiler.Compile(unit, compiler);
        }
        catch (Exception thrown)
        {
            var near = new SourcePosition { File = unit.Documents[0].File };
            var failure = PatchException.Of(PatchFailureCause.Markup, thrown, Runtime.Compiler, near);
            // An error of the author's has a position.
            if (failure.Failure.Source?.Line == 0)
                failure.Failure.Cause = PatchFailureCause.Unsupported;
            throw failure;
        }
    }

    private void Apply(
        List<CompiledPatch> patches, List<XamlDocument> defaultStyles, Transaction transaction, PatchReply reply)
    {
        var changesElements = patches.Count + defaultStyles.Count > 0;
        Successors<T>? successors = null;
        try
        {
            successors = changesElements ? new Successors<T>(adapter, Runtime.State, services.Refs) : null;
            var elements = adapter.Tree.AllElements();
            var counts = History.Apply(History.RootsIn(elements.Prepend(null), patches), patches, transaction);
            reply.Instances = [.. reply.Instances.Zip(counts, (sum, count) => sum + count)];
            foreach (var document in defaultStyles)
            {
                transaction.OnUndo(Runtime.ReloadDefaultStyles(document));
                transaction.Changed.Add(document);
            }
            transaction.End();
            Refresh(transaction);
            LayOut();
        }
        catch (Exception thrown)
        {
            // What layout throws has no position, and most likely comes from the last fragment.
            var last = patches.LastOrDefault();
            var near = last?.PositionAt(last.Patch.Fragments.LastOrDefault()?.Line ?? 0) ?? new SourcePosition();
            var stop = thrown as PatchException
                ?? PatchException.Of(PatchFailureCause.Markup, thrown, Runtime.Compiler, near);
            // A binding that has lost its types may throw where the author's would not.
            if (stop.Failure.Cause == PatchFailureCause.Markup && patches.Exists(patch => patch.HasUntypedBindings))
                stop.Failure.Cause = PatchFailureCause.Unsupported;
            stop.Failure.IsPartlyApplied = !transaction.Undo();
            try
            {
                Refresh(transaction);
                successors?.Restore(LayOut);
            }
            catch (Exception)
            {
                stop.Failure.IsPartlyApplied = true;
            }
            throw stop;
        }

        try
        {
            successors?.Restore(LayOut);
        }
        catch (Exception thrown)
        {
            // Setting values and the focus runs the app's handlers. The patch itself has succeeded.
            services.Problems.RecordException(thrown);
        }
        reply.Kept.AddRange(transaction.Kept);
        reply.HasUntypedBindings |= patches.Exists(patch => patch.HasUntypedBindings);
        reply.RemadeViews.AddRange(successors?.RemadeViews ?? []);
    }

    private void Commit(PatchXamlCall call, List<CompiledPatch> patches)
    {
        History.Add(patches);
        SourceMap.Advance(call.Moves);
        services.Problems.ForgetBindingFailures();
    }

    private void Refresh(Transaction transaction)
    {
        if (transaction.Changed.Count > 0)
            Runtime.Refresh(adapter.Tree.AllElements(), transaction.Changed);
    }

    private void LayOut()
    {
        foreach (var window in adapter.Tree.Windows().Where(window => !adapter.Tree.IsHidden(window)))
        {
            if (window is not Proxies.IProxyElement<T>)
                adapter.Editor.Layout(window);
        }
    }
}
