#if NET
using System.Reflection;
using System.Reflection.Metadata;
using Xamine.Probe.Hosting;
#endif

namespace Xamine.Probe.Deltas;

/// <summary>The updates that this process has taken. They outlast a session.</summary>
public static class AppliedDeltas
{
#if NET
    private static readonly object Gate = new();
    private static volatile bool _hasFailed;
#endif

    /// <summary>Whatever was read of the app's classes is out of date once this has changed.</summary>
    public static uint Count { get; private set; }

#if NET
    /// <summary>The list is replaced and never changed, so any thread may read it.</summary>
    internal static IReadOnlyList<AppliedUpdate> Updates { get; private set; } = [];

    internal static CodeState State() => new()
    {
        Refusal = _hasFailed ? DeltaRefusal.EarlierFailure
            : !MetadataUpdater.IsSupported ? DeltaRefusal.TurnedOff
            : System.Diagnostics.Debugger.IsAttached ? DeltaRefusal.Debugger
            : null,
        Capabilities = [.. Capabilities().Split(' ', StringSplitOptions.RemoveEmptyEntries)],
        Updates = Count,
    };

    /// <summary>Adds the classes that have changed to <paramref name="updated"/>.</summary>
    internal static ApplyDeltasReply Apply(ApplyDeltasCall call, RunFolder folder, HashSet<Type> updated)
    {
        var deltas = call.Deltas.ConvertAll(delta => new Delta(delta, folder));
        List<(Delta Delta, Assembly Assembly)> targets;
        lock (Gate)
        {
            if ((State().Refusal ?? (call.EarlierUpdates == Count ? null : DeltaRefusal.OutOfOrder)) is { } refusal)
                return new() { Refusal = refusal };
            if (Count == 0)
                AppDomain.CurrentDomain.AssemblyLoad += (_, loaded) => CatchUp(loaded.LoadedAssembly);
            var assemblies = AppDomain.CurrentDomain.GetAssemblies();
            if (deltas.Find(delta => assemblies.Any(delta.HasNameOf) && !assemblies.Any(delta.IsFor)) is { } other)
                return new() { Refusal = DeltaRefusal.OtherBuild, Detail = other.AssemblyName };

            targets = [.. from delta in deltas from each in assemblies where delta.IsFor(each) select (delta, each)];
            Updates = [.. Updates, new AppliedUpdate(deltas, call.Moves)];
            if (Attempt(() => targets.ForEach(each => each.Delta.ApplyTo(each.Assembly))) is { } failure)
                return new() { Refusal = DeltaRefusal.Failed, Detail = failure };
            Count++;
        }

        updated.UnionWith(targets.SelectMany(each => each.Delta.UpdatedTypes(each.Assembly)));
        ReflectionCaches.Clear();
        return Attempt(() => targets.ForEach(each => each.Delta.InitializeStatics(each.Assembly))) is { } thrown
            ? new() { Refusal = DeltaRefusal.InitializerThrew, Detail = thrown }
            : new();
    }

    /// <summary>None of the assembly's code has run, so its static constructors will set the new members.</summary>
    private static void CatchUp(Assembly assembly)
    {
        lock (Gate)
        {
            var missed = Updates.SelectMany(update => update.Deltas).Where(delta => delta.IsFor(assembly)).ToList();
            Attempt(() => missed.ForEach(delta => delta.ApplyTo(assembly)));
        }
    }

    /// <summary>Returns what was thrown. The app's code is then in an unknown state, and takes no more.</summary>
    private static string? Attempt(Action change)
    {
        try
        {
            change();
            return null;
        }
        catch (Exception exception)
        {
            _hasFailed = true;
            return Diagnostics.ExceptionFacts.Summary(exception);
        }
    }

    private static string Capabilities() =>
        typeof(MetadataUpdater).GetMethod("GetCapabilities", BindingFlags.NonPublic | BindingFlags.Static)
            ?.Invoke(null, null) as string ?? "Baseline";
#else
    internal static CodeState State() => new() { Refusal = DeltaRefusal.OldRuntime };
#endif
}
