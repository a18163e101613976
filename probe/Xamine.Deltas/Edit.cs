using Microsoft.CodeAnalysis;
using Xamine.Deltas.Build;
using Xamine.Deltas.Edits;

namespace Xamine.Deltas;

/// <summary>
/// Compares the running code with the edited text, rewrites what needs it, and adds errors and obstacles to the reply.
/// </summary>
internal sealed class Edit(Solution solution, BuiltSolution built, CompileReply reply)
{
    private readonly Dictionary<ProjectId, NewVariables> _variables = [];
    private readonly List<SourceFile> _files = [];

    // The emitter compiles edited bodies anyway, and a check before it would take longer than it does.
    private readonly List<SourceFile> _unchecked = [];
    private readonly CompileErrors _errors = new(built, reply);

    public List<ProjectDiff> Diffs { get; } = [];

    /// <summary>The members that are rewritten. Every later update must rewrite them in the same way.</summary>
    public HashSet<string> RewrittenKeys { get; } = [];

    /// <summary>The handlers that this edit or an earlier one has removed.</summary>
    public List<RemovedHandler> Handlers { get; } = [];

    private bool HasFailed => reply.Errors.Count > 0 || reply.Obstacles.Count > 0;

    public static async Task<Edit> Examine(
        Solution before, EditedSources after, BuiltSolution built, CompileReply reply)
    {
        var edit = new Edit(after.Solution, built, reply);
        foreach (var project in after.Solution.Projects.Where(each => after.EditedProjects.Contains(each.Id)))
            await edit.Examine(await ProjectDiff.Of(before.GetProject(project.Id)!, project));
        return edit;
    }

    /// <summary>Returns the solution to compile, or null if the edit cannot be applied.</summary>
    public async Task<Solution?> Rewrite(IEnumerable<string> earlierKeys, int number)
    {
        if (reply.Errors.Count > 0)
            return null;
        RewrittenKeys.UnionWith(earlierKeys.Concat(_variables.Values.SelectMany(each => each.LateKeys)));
        foreach (var project in solution.Projects.Where(each => !Diffs.Exists(diff => diff.Id == each.Id)))
        {
            // Generators take long, so they run only for a project in which their code may have been rewritten.
            var files = await SourceFile.In(project, withGenerated: false);
            var declarations = files.SelectMany(file => file.Declarations).ToList();
            var methods = declarations.Where(each => !each.IsVariable).Select(each => each.Key);
            var types = RewrittenKeys.Except(methods).Select(Declaration.TypeOfKey).ToHashSet();
            var isRewritten = declarations.Exists(each => types.Contains(each.Type));
            _files.AddRange(isRewritten ? await SourceFile.In(project, withGenerated: true) : files);
        }
        var rewrites = new Rewrites();
        await new UnchangedCallers(Diffs).Rewrite(_files, rewrites, number);
        // The build's own files may name a removed handler, so the emitter checks them once it is put back.
        await _errors.FindIn(rewrites.Files.Where(file => !built.HasWritten(file.Document)));
        var others = _files.Where(file => !Diffs.Exists(diff => diff.Id == file.Document.Project.Id));
        var before = Diffs.SelectMany(diff => diff.FilesBefore).Concat(others).ToList();
        foreach (var diff in Diffs)
            reply.Obstacles.AddRange(await RemovedCode.StillInUse(diff, before, built));
        if (HasFailed)
            return null;

        await new LateInitializers(_files, rewrites).Rewrite(RewrittenKeys);
        RemovedHandler.Keep(Handlers, _files, rewrites);
        var changed = Diffs.SelectMany(diff => diff.ChangedFiles).Concat(rewrites.Files).ToList();
        RewrittenKeys.UnionWith(XamlLoader.KeysOfCallers(_files, changed));
        foreach (var file in _files)
            await XamlLoader.Rewrite(file, RewrittenKeys, built[file.Document.Project.Id].Assembly!, rewrites);
        foreach (var project in rewrites.Files.Select(file => built[file.Document.Project.Id]).Distinct())
        {
            if (project.Obstacle is { } kind)
                reply.Obstacles.Add(new CodeObstacle { Kind = kind, Detail = project.Name });
        }
        return HasFailed ? null : rewrites.ApplyTo(solution);
    }

    /// <summary>Checks the skipped bodies. Call it after any failure, since errors go before obstacles.</summary>
    public async Task FindErrorsInBodies()
    {
        await _errors.FindIn(_unchecked);
        _unchecked.Clear();
    }

    public async Task FindAllErrors()
    {
        foreach (var diff in Diffs)
            await _errors.FindIn(solution.GetProject(diff.Id)!);
    }

    public List<StaticInitializer> InitializersOf(ProjectId project) =>
        _variables.GetValueOrDefault(project)?.Initializers ?? [];

    public void AddEffectsToReply()
    {
        var added = Diffs.SelectMany(diff => diff.Added).Select(each => each.Name);
        reply.AddedNames = [.. added.Where(name => name[0] != '.').Distinct()];
        reply.RemovedNames = [.. Diffs.SelectMany(RemovedCode.Names).Distinct()];
        var effects = new Effects(Diffs, _files);
        reply.OutdatedNames = [.. effects.OutdatedNames().Union(reply.RemovedNames)];
        reply.PastCode.AddRange(effects.PastCode());
    }

    private async Task Examine(ProjectDiff diff)
    {
        Diffs.Add(diff);
        _files.AddRange(diff.Files);
        var written = diff.ChangedFiles.FindAll(file => !file.IsGenerated);
        // The emitter reports no warnings.
        if (!built[diff.Id].HasWarningsAsErrors)
            _unchecked.AddRange(written.Where(diff.HasOnlyEditedBodies));
        await _errors.FindIn(written.Except(_unchecked));
        await _errors.FindInGenerators(solution.GetProject(diff.Id)!);
        if (reply.Errors.Count > 0)
            return;
        var assembly = built[diff.Id].Assembly!;
        Handlers.AddRange(RemovedHandler.In(diff));
        reply.Obstacles.AddRange(XamlLoader.Obstacles(diff, assembly));
        await (_variables[diff.Id] = new NewVariables(diff, assembly, reply)).Examine();
    }
}
