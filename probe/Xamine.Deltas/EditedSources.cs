using Microsoft.CodeAnalysis;
using Xamine.Deltas.Build;

namespace Xamine.Deltas;

/// <summary>The solution with the user's text at one moment.</summary>
internal sealed record EditedSources(Solution Solution, IReadOnlyList<ChangedSource> Changed)
{
    /// <summary>The projects whose sources differ from those of the moment before.</summary>
    public HashSet<ProjectId> EditedProjects { get; } = [];

    /// <param name="folder">The folder that has the texts which <paramref name="changed"/> names.</param>
    public async Task<EditedSources> Next(
        List<ChangedSource> changed, BuiltSolution built, string folder, List<CodeObstacle> obstacles)
    {
        var (solution, edited) = (Solution, new HashSet<ProjectId>());
        var restored = Changed.ExceptBy(changed.Select(each => each.Path), each => each.Path).Select(each =>
            new ChangedSource { Path = each.Path, Built = each.Built, Current = each.Built, Project = each.Project });
        var differing = changed.Where(now => !Changed.Any(was => was.Path == now.Path && was.Current == now.Current));
        foreach (var source in differing.Concat(restored))
        {
            var projects = built.Projects
                .Where(each => each.Sources.Contains(source.Path) || each.Compiled.Path == source.Project)
                .ToList();
            if (projects.Count == 0)
                obstacles.Add(new CodeObstacle { Kind = ObstacleKind.NotCompiled, File = source.Path });
            foreach (var project in projects)
            {
                if ((project.Obstacle ?? await CheckBaseline(source, project, built, folder)) is { } kind)
                {
                    obstacles.Add(new CodeObstacle { Kind = kind, File = source.Path, Detail = project.Name });
                    continue;
                }
                solution = await Change(solution, project, source, folder);
                edited.Add(project.Id);
            }
        }
        var next = new EditedSources(solution, changed);
        next.EditedProjects.UnionWith(edited);
        return next;
    }

    private static Document? Find(Solution solution, BuiltProject project, string path) =>
        solution.GetDocument(project.IdOf(path));

    /// <summary>A file that was saved during this process's start was read with a text that was never built.</summary>
    private static async Task<ObstacleKind?> CheckBaseline(
        ChangedSource source, BuiltProject project, BuiltSolution built, string folder)
    {
        var document = Find(built.Solution, project, source.Path);
        var isKnown = document is null || source.Built is null
            ? document is null && source.Built is null
            : (await document.GetTextAsync()).ContentEquals(await project.Read(Path.Combine(folder, source.Built)));
        return isKnown ? null : ObstacleKind.UnknownBaseline;
    }

    private static async Task<Solution> Change(
        Solution solution, BuiltProject project, ChangedSource source, string folder)
    {
        var id = Find(solution, project, source.Path)?.Id;
        if (source.Current is null)
            return id is null ? solution : solution.RemoveDocument(id);
        var text = await project.Read(Path.Combine(folder, source.Current));
        return id is null
            ? solution.AddDocument(project.IdOf(source.Path), Path.GetFileName(source.Path), text, null, source.Path)
            : solution.WithDocumentText(id, text);
    }
}
