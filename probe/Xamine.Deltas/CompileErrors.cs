using Microsoft.CodeAnalysis;
using Xamine.Deltas.Build;
using Xamine.Deltas.Edits;
using Xamine.Deltas.Emit;

namespace Xamine.Deltas;

/// <summary>Finds the errors that a build of the user's own text would give.</summary>
internal sealed class CompileErrors(BuiltSolution built, CompileReply reply)
{
    private const int MaxErrors = 100;

    public async Task FindIn(IEnumerable<SourceFile> files)
    {
        foreach (var file in files.DistinctBy(each => each.Document.Id))
            await Add(file.Document.Project, (await file.Model()).GetDiagnostics());
    }

    public async Task FindInGenerators(Project project)
    {
        const string Method = "GetSourceGeneratorDiagnosticsAsync";
        if (typeof(Project).GetMethod(Method, Members.Any, [typeof(CancellationToken)]) is null)
            return;
        await Add(project, (IEnumerable<Diagnostic>)await Members.CallAsync(project, Method, CancellationToken.None));
    }

    /// <summary>This compiles every method, so it is only for when an error is known to be somewhere.</summary>
    public async Task FindIn(Project project) =>
        await Add(project, (await project.GetCompilationAsync())!.GetDiagnostics());

    public static CodeDiagnostic Describe(Diagnostic diagnostic)
    {
        var place = diagnostic.Location.GetMappedLineSpan();
        return new CodeDiagnostic
        {
            File = place.Path ?? "",
            Line = (uint)place.StartLinePosition.Line + 1,
            Column = (uint)place.StartLinePosition.Character + 1,
            Code = diagnostic.Id,
            Message = diagnostic.GetMessage(System.Globalization.CultureInfo.InvariantCulture),
        };
    }

    private async Task Add(Project project, IEnumerable<Diagnostic> diagnostics)
    {
        var errors = diagnostics.Where(built[project.Id].FailsBuild)
            .Where(each => each.Severity == DiagnosticSeverity.Error || IsUsersOwn(each))
            .ToList();
        if (errors.Count == 0)
            return;
        // The sources did compile, so an error in them shows that something of the build is missing here.
        var path = errors[0].Location.SourceTree?.FilePath;
        var before = built.Solution.GetProject(project.Id)!.Documents.FirstOrDefault(each => each.FilePath == path);
        if (before is not null && (await before.GetSemanticModelAsync())!.GetDiagnostics().Any(IsError))
            reply.Obstacles.Add(new CodeObstacle { Kind = ObstacleKind.UnknownBaseline, File = path });
        else if (built[project.Id].HasWritten(path))
            reply.Obstacles.Add(new() { Kind = ObstacleKind.StaleGeneratedCode, Detail = Describe(errors[0]).Message });
        else
            reply.Errors.AddRange(errors.Take(MaxErrors - reply.Errors.Count).Select(Describe));
    }

    private static bool IsError(Diagnostic diagnostic) => diagnostic.Severity == DiagnosticSeverity.Error;

    /// <summary>The files that Xamine adds to a project are not on disk.</summary>
    private static bool IsUsersOwn(Diagnostic warning) => File.Exists(warning.Location.SourceTree?.FilePath);
}
