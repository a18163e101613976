using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Host.Mef;
using Xamine.Probe.Json;

namespace Xamine.Deltas.Build;

/// <summary>The app's projects, with their sources as they were built.</summary>
internal sealed class BuiltSolution(Solution solution, List<BuiltProject> projects)
{
    private static readonly string[] ServiceAssemblies =
        ["Workspaces", "CSharp.Workspaces", "Features", "CSharp.Features"];

    public Solution Solution => solution;

    /// <summary>This has also the projects that are not in the app, which the solution leaves out.</summary>
    public IReadOnlyList<BuiltProject> Projects => projects;

    /// <summary>The sources that the symbols do not name, and those of which only the decoded text was kept.</summary>
    public IEnumerable<DocumentId> DocumentsWithoutChecksum =>
        from project in solution.Projects
        let built = this[project.Id]
        let kept = built.Compiled.KeptFiles.Select(file => file.Path).ToHashSet()
        from document in project.Documents
        where built.Assembly!.Sources?.Contains(document.FilePath!) == false || kept.Contains(document.FilePath!)
        select document.Id;

    public BuiltProject this[ProjectId id] => projects.First(project => project.Id == id);

    public bool HasWritten(Document document) => this[document.Project.Id].HasWritten(document.FilePath);

    public static async Task<BuiltSolution> Load(CompilerConfig config, string folder)
    {
        var workspace = Task.Run(() => new AdhocWorkspace(MefHostServices.Create(ServiceAssemblies.Select(name =>
            SdkAssemblies.Find("Microsoft.CodeAnalysis." + name) ?? throw new TypeLoadException($"no {name}")))));

        var compiled = CompiledBuild.Read(new JsonReader(await File.ReadAllTextAsync(config.BuildFile))).Projects;
        // Of a project that was built for several frameworks, the app runs one.
        var projects = compiled.OrderBy(each => each.Assembly is null).DistinctBy(each => each.Path)
            .Select((each, index) => new BuiltProject(each, config.AppFolder, Path.Combine(folder, $"built-{index}")))
            .ToList();
        var running = projects.FindAll(project => project.Assembly is not null);
        var outputs =
            from project in running
            from variant in compiled
            where variant.Path == project.Compiled.Path
            from output in variant.Outputs
            select (Path: output, project.Id);
        var references = new References(outputs.DistinctBy(each => each.Path).ToDictionary());
        var generators = new GeneratorLoader(path => compiled.Any(project => project.Outputs.Contains(path)));
        var builtFiles = config.Changed.Where(source => source.Built is not null)
            .ToDictionary(source => source.Path, source => Path.Combine(folder, source.Built!));
        var infos = await Task.WhenAll(running.Select(each => each.Describe(builtFiles, references, generators)));
        var info = SolutionInfo.Create(SolutionId.CreateNewId(), VersionStamp.Default, projects: infos);
        return new BuiltSolution((await workspace).AddSolution(info), projects);
    }
}
