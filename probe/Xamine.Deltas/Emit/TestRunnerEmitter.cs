using System.Collections;
using System.Collections.Immutable;
using Microsoft.CodeAnalysis;

namespace Xamine.Deltas.Emit;

/// <summary>
/// Uses the service that Roslyn has for test runners. In SDK 8 and 9 no other can discard an update.
/// </summary>
internal sealed class TestRunnerEmitter(object service) : IEmitter
{
    private const string Name = "Microsoft.CodeAnalysis.ExternalAccess.UnitTesting.Api.UnitTestingHotReloadService";
    private Solution? _emitted;
    private string _digest = "";

    public object Service => service;

    public static async Task<IEmitter> Start(Solution solution, ImmutableArray<string> capabilities)
    {
        var type = SdkAssemblies.Find("Microsoft.CodeAnalysis.Features")?.GetType(Name);
        var service = Activator.CreateInstance(type ?? throw new TypeLoadException(Name), solution.Workspace.Services)!;
        await Members.CallAsync(service, "StartSessionAsync", solution, capabilities, CancellationToken.None);
        return new TestRunnerEmitter(service);
    }

    public async Task<(List<EmittedDelta> Deltas, List<Diagnostic> Diagnostics)> Emit(Solution solution)
    {
        var result = await Emit(solution, commits: false);
        (_emitted, _digest) = (solution, EmittedDelta.Digest(result.Deltas));
        return result;
    }

    /// <summary>The service commits only as it emits, so the update is made once more.</summary>
    public async Task Commit()
    {
        if (EmittedDelta.Digest((await Emit(_emitted!, commits: true)).Deltas) != _digest)
            throw new InvalidOperationException("the same edit gave another delta");
    }

    private async Task<(List<EmittedDelta> Deltas, List<Diagnostic> Diagnostics)> Emit(Solution solution, bool commits)
    {
        var result = await Members.CallAsync(
            service, "EmitSolutionUpdateAsync", solution, commits, CancellationToken.None);
        return (
            EmittedDelta.ReadAll(Members.Get<IEnumerable>(result, "Item1")),
            [.. Members.Get<IEnumerable<Diagnostic>>(result, "Item2")]);
    }
}
