using System.Collections;
using System.Collections.Immutable;
using System.Runtime.CompilerServices;
using Microsoft.CodeAnalysis;

namespace Xamine.Deltas.Emit;

/// <summary>Uses the service of `dotnet watch`, which later versions of SDK 10 have.</summary>
internal sealed class HotReloadEmitter(object service, object noProjects) : IEmitter
{
    private const string Name = "Microsoft.CodeAnalysis.ExternalAccess.HotReload";
    private bool _isPending;

    public object Service => service;

    /// <summary>Returns null if the SDK has no such service, or one of another shape.</summary>
    public static async Task<IEmitter?> Start(Solution solution, ImmutableArray<string> capabilities)
    {
        var type = SdkAssemblies.Find(Name)?.GetType(Name + ".Api.HotReloadService");
        Func<ValueTask<ImmutableArray<string>>> provider = () => new(capabilities);
        var constructor = type?.GetConstructor([solution.Services.GetType(), provider.GetType()]);
        if (constructor is null
            || type!.GetMethod("GetUpdatesAsync")?.GetParameters() is not [_, var running, _]
            || running.ParameterType.GetField("Empty")?.GetValue(null) is not { } noProjects
            || type.GetMethod("CommitUpdate") is null
            || type.GetMethod("DiscardUpdate") is null)
        {
            return null;
        }
        var service = constructor.Invoke([solution.Services, provider]);
        await Members.CallAsync(service, "StartSessionAsync", solution, CancellationToken.None);
        return new HotReloadEmitter(service, noProjects);
    }

    public async Task<(List<EmittedDelta> Deltas, List<Diagnostic> Diagnostics)> Emit(Solution solution)
    {
        End("DiscardUpdate");
        var updates = await Members.CallAsync(service, "GetUpdatesAsync", solution, noProjects, CancellationToken.None);
        _isPending = Members.Get<Enum>(updates, "Status").ToString() == "ReadyToApply";
        var rudeEdits = Members.Get<IEnumerable>(updates, "TransientDiagnostics").Cast<ITuple>()
            .SelectMany(ofProject => (IEnumerable<Diagnostic>)ofProject[1]!);
        return (
            EmittedDelta.ReadAll(Members.Get<IEnumerable>(updates, "ProjectUpdates")),
            [.. Members.Get<IEnumerable<Diagnostic>>(updates, "PersistentDiagnostics"), .. rudeEdits]);
    }

    public Task Commit()
    {
        End("CommitUpdate");
        return Task.CompletedTask;
    }

    private void End(string method)
    {
        if (_isPending)
            Members.Call(service, method);
        _isPending = false;
    }
}
