using System.Security.Cryptography;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Text;

namespace Xamine.Deltas.Build;

/// <summary>One project as the compiler saw it.</summary>
internal sealed class BuiltProject
{
    private readonly CSharpCommandLineArguments _arguments;
    private readonly string _folder;

    public BuiltProject(CompiledProject compiled, string appFolder, string copyFolder)
    {
        Compiled = compiled;
        Id = ProjectId.CreateFromSerialized(GuidOf(compiled.Path));
        _folder = Path.GetDirectoryName(compiled.Path)!;
        _arguments = CSharpCommandLineParser.Default.Parse(compiled.Arguments, _folder, sdkDirectory: null);
        Sources = [.. _arguments.SourceFiles.Select(file => Path.GetFullPath(file.Path)).Distinct()];
        if (compiled.Assembly is { } file)
            Assembly = new RunningAssembly(Path.Combine(appFolder, file), copyFolder);
    }

    public ProjectId Id { get; }

    public CompiledProject Compiled { get; }

    /// <summary>These are in the compiler's order, which decides the order of a partial class's initialisers.</summary>
    public List<string> Sources { get; }

    public RunningAssembly? Assembly { get; }

    public string Name => Path.GetFileNameWithoutExtension(Compiled.Path);

    /// <summary>What keeps every edit of this project from being applied.</summary>
    public ObstacleKind? Obstacle =>
        Assembly is null ? ObstacleKind.NotInApp
        : _arguments.CompilationOptions.OptimizationLevel == OptimizationLevel.Release ? ObstacleKind.Optimized
        : Assembly.IsWoven ? ObstacleKind.Woven
        : Assembly.Sources is null || !_arguments.PathMap.IsEmpty ? ObstacleKind.NoSymbols
        : Compiled.WasEditedMeanwhile ? ObstacleKind.UnknownBaseline
        : null;

    /// <summary>Whether the build wrote this C# file, as WPF's does for each view.</summary>
    public bool HasWritten(string? path) => Compiled.KeptFiles.Exists(file => file.Path == path);

    public DocumentId IdOf(string file) => DocumentId.CreateFromSerialized(Id, GuidOf(file));

    /// <summary>Decodes the file as the compiler does, and keeps its checksum.</summary>
    public async Task<SourceText> Read(string file)
    {
        var options = new LoadTextOptions(_arguments.ChecksumAlgorithm);
        return (await new FileTextLoader(file, _arguments.Encoding).LoadTextAndVersionAsync(options, default)).Text;
    }

    /// <summary>This leaves out the warnings of NuGet and the SDK that every project counts as errors.</summary>
    public bool HasWarningsAsErrors =>
        _arguments.CompilationOptions.GeneralDiagnosticOption == ReportDiagnostic.Error
        || _arguments.CompilationOptions.SpecificDiagnosticOptions.Any(each =>
            each.Value == ReportDiagnostic.Error && each.Key.StartsWith("CS", StringComparison.Ordinal));

    public bool FailsBuild(Diagnostic diagnostic)
    {
        var options = _arguments.CompilationOptions;
        var setting = options.SpecificDiagnosticOptions.GetValueOrDefault(diagnostic.Id);
        return diagnostic.Severity == DiagnosticSeverity.Error
            || (diagnostic.Severity == DiagnosticSeverity.Warning && !diagnostic.IsSuppressed
                && (setting == ReportDiagnostic.Error
                    || (options.GeneralDiagnosticOption == ReportDiagnostic.Error
                        && !options.SpecificDiagnosticOptions.ContainsKey(diagnostic.Id))));
    }

    /// <param name="builtFiles">For each source that has been edited, the file that has its built text.</param>
    public async Task<ProjectInfo> Describe(
        IReadOnlyDictionary<string, string> builtFiles, References references, GeneratorLoader generators)
    {
        var kept = Compiled.KeptFiles.DistinctBy(file => file.Path).ToDictionary(file => file.Path, file => file.Text);
        async Task<DocumentInfo> Document(string path)
        {
            var text = kept.TryGetValue(path, out var content)
                ? SourceText.From(content, Encoding.UTF8, _arguments.ChecksumAlgorithm)
                : await Read(builtFiles.GetValueOrDefault(path, path));
            var loader = TextLoader.From(TextAndVersion.Create(text, VersionStamp.Default, path));
            return DocumentInfo.Create(IdOf(path), Path.GetFileName(path), null, default, loader, path);
        }
        Task<DocumentInfo[]> KeptDocuments(IEnumerable<string> paths) =>
            Task.WhenAll(paths.Select(FullPath).Distinct().Where(kept.ContainsKey).Select(Document));

        var (projects, assemblies) = references.Resolve(_arguments.MetadataReferences, _folder);
        var analyzers = _arguments.AnalyzerReferences.Select(each => FullPath(each.FilePath)).Distinct().ToList();
        analyzers.ForEach(generators.AddDependencyLocation);
        var info = ProjectInfo.Create(
            Id, VersionStamp.Default, Name, _arguments.CompilationName ?? Name, LanguageNames.CSharp, Compiled.Path,
            Assembly?.Path, Options(), _arguments.ParseOptions, await Task.WhenAll(Sources.Select(Document)),
            projects, assemblies, analyzers.Select(path => new AnalyzerFileReference(path, generators)),
            await KeptDocuments(_arguments.AdditionalFiles.Select(file => file.Path)));
        return info
            .WithAnalyzerConfigDocuments(await KeptDocuments(_arguments.AnalyzerConfigPaths))
            .WithCompilationOutputInfo(info.CompilationOutputInfo.WithAssemblyPath(Assembly?.Path));
    }

    /// <summary>Roslyn orders some work by id, and a later compiler must make the same deltas as this one.</summary>
    private static Guid GuidOf(string path) => new(SHA256.HashData(Encoding.UTF8.GetBytes(path)).AsSpan(0, 16));

    private string FullPath(string path) => Path.GetFullPath(path, _folder);

    /// <summary>No warning is an error here, because the code that Xamine adds to an edit may cause some.</summary>
    private CSharpCompilationOptions Options()
    {
        var options = _arguments.CompilationOptions;
        return options
            .WithGeneralDiagnosticOption(ReportDiagnostic.Default)
            .WithSpecificDiagnosticOptions(
                options.SpecificDiagnosticOptions.Where(each => each.Value != ReportDiagnostic.Error))
            .WithConcurrentBuild(false)
            .WithAssemblyIdentityComparer(DesktopAssemblyIdentityComparer.Default)
            .WithStrongNameProvider(new DesktopStrongNameProvider(_arguments.KeyFileSearchPaths))
            .WithSourceReferenceResolver(new SourceFileResolver([], _folder))
            .WithXmlReferenceResolver(new XmlFileResolver(_folder));
    }
}
