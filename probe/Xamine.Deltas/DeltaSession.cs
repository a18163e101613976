using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Xamine.Deltas.Build;
using Xamine.Deltas.Edits;
using Xamine.Deltas.Emit;

namespace Xamine.Deltas;

/// <summary>Compiles each edit against the code that the app has by then.</summary>
internal sealed class DeltaSession(BuiltSolution built, IEmitter emitter, string folder)
{
    /// <summary>Roslyn gives only these warnings for a file whose changes it has left out.</summary>
    private static readonly string[] SkippedFileWarnings = ["ENC1005", "ENC1006", "ENC1007", "ENC1008"];

    private State _applied = new(0, new EditedSources(built.Solution, []), [], []);
    private State? _pending;

    public static async Task<DeltaSession> Start(CompilerConfig config, string folder)
    {
        var built = await BuiltSolution.Load(config, folder);
        // Every runtime can do this, and none says so.
        ImmutableArray<string> capabilities = [.. config.Capabilities, "AddExplicitInterfaceImplementation"];
        var emitter = await HotReloadEmitter.Start(built.Solution, capabilities)
            ?? await TestRunnerEmitter.Start(built.Solution, capabilities);
        DocumentStates.MarkAsBuilt(emitter.Service, built.DocumentsWithoutChecksum);
        return new DeltaSession(built, emitter, folder);
    }

    public async Task<CompileReply> Compile(CompileRequest request)
    {
        if (_pending?.Updates == request.AppliedUpdates)
        {
            await emitter.Commit();
            _applied = _pending;
        }
        _pending = null;
        if (_applied.Updates != request.AppliedUpdates)
            return new CompileReply { Obstacles = [new CodeObstacle { Kind = ObstacleKind.OutOfOrder }] };

        var reply = new CompileReply();
        var sources = await _applied.Sources.Next(request.Changed, built, folder, reply.Obstacles);
        if (reply.Obstacles.Count > 0)
            return reply;
        var edit = await Edit.Examine(_applied.Sources.Solution, sources, built, reply);
        edit.Handlers.AddRange(_applied.Handlers);
        if (await edit.Rewrite(_applied.RewrittenKeys, (int)_applied.Updates + 1) is not { } solution)
        {
            await edit.FindErrorsInBodies();
            return reply;
        }

        var (deltas, diagnostics) = await emitter.Emit(solution);
        await AddObstacles(diagnostics, deltas, edit, reply);
        if (reply.Errors.Count > 0 || reply.Obstacles.Count > 0)
            return reply;
        reply.Moves = [.. edit.Diffs.SelectMany(MovedCode.In)];
        if (deltas.Count == 0 && reply.Moves.Count == 0)
            return reply;
        reply.Deltas = [.. deltas.Select((delta, index) => Save(delta, $"update-{index}", edit))];
        reply.Digest = EmittedDelta.Digest(deltas);
        edit.AddEffectsToReply();
        _pending = new State(_applied.Updates + 1, sources, edit.RewrittenKeys, edit.Handlers);
        return reply;
    }

    private async Task AddObstacles(
        List<Diagnostic> diagnostics, List<EmittedDelta> deltas, Edit edit, CompileReply reply)
    {
        var failures = diagnostics.FindAll(each =>
            each.Severity == DiagnosticSeverity.Error || SkippedFileWarnings.Contains(each.Id));
        if (deltas.Count == 0 || failures.Count > 0)
            await edit.FindErrorsInBodies();
        if (reply.Errors.Count == 0 && failures.Exists(each => !each.Id.StartsWith("ENC", StringComparison.Ordinal)))
            await edit.FindAllErrors();
        reply.Obstacles.AddRange(failures.Select(CompileErrors.Describe).Select(each => new CodeObstacle
        {
            Kind = SkippedFileWarnings.Contains(each.Code) ? ObstacleKind.UnknownBaseline : ObstacleKind.RudeEdit,
            File = each.File.Length > 0 ? each.File : null,
            Line = each.File.Length > 0 ? each.Line : null,
            Detail = each.Message,
        }));
        if (failures.Count > 0)
            return;
        foreach (var diff in edit.Diffs)
        {
            var code = diff.AddedOrEdited.FirstOrDefault(each => each.HasBody);
            if (deltas.Find(each => each.ModuleId == built[diff.Id].Assembly!.ModuleId) is { } delta)
                reply.Obstacles.AddRange(RemovedCode.InBodies(diff, delta));
            else if (code is not null)
                reply.Obstacles.Add(code.Obstacle(ObstacleKind.UnknownBaseline));
        }
    }

    private ModuleDelta Save(EmittedDelta delta, string name, Edit edit)
    {
        var project = built.Projects.First(each => each.Assembly?.ModuleId == delta.ModuleId);
        delta.Save(Path.Combine(folder, name));
        return new ModuleDelta
        {
            AssemblyName = built.Solution.GetProject(project.Id)!.AssemblyName,
            ModuleId = delta.ModuleId.ToString(),
            Files = $"{Path.GetFileName(folder)}/{name}",
            UpdatedTypes = [.. delta.UpdatedTypes.Select(token => (uint)token)],
            Initializers = edit.InitializersOf(project.Id),
        };
    }

    private sealed record State(
        uint Updates, EditedSources Sources, HashSet<string> RewrittenKeys, List<RemovedHandler> Handlers);
}
