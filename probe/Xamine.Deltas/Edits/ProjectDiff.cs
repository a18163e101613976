using Microsoft.CodeAnalysis;

namespace Xamine.Deltas.Edits;

/// <summary>The declarations of one project that differ from those that the app runs.</summary>
internal sealed class ProjectDiff
{
    private ProjectDiff(ProjectId id, List<SourceFile> before, List<SourceFile> after, Compilation compiled)
    {
        (Id, FilesBefore, Files, Before) = (id, before, after, compiled);
        ChangedFiles = Differing(after, before);
        var (old, now) = (ByKey(Differing(before, after)), ByKey(ChangedFiles));
        Added = [.. now.Values.Where(each => !old.ContainsKey(each.Key))];
        Removed = [.. old.Values.Where(each => !now.ContainsKey(each.Key))];
        var pairs = now.Values.Where(each => old.ContainsKey(each.Key)).Select(each => (old[each.Key], each))
            .ToLookup(pair => pair.each.IsEquivalentTo(pair.Item1));
        (Kept, Edited) = ([.. pairs[true]], [.. pairs[false]]);
    }

    public ProjectId Id { get; }

    /// <summary>The project as the app runs it.</summary>
    public Compilation Before { get; }

    public List<SourceFile> FilesBefore { get; }

    public List<SourceFile> Files { get; }

    public List<SourceFile> ChangedFiles { get; }

    public List<Declaration> Added { get; }

    public List<Declaration> Removed { get; }

    public List<(Declaration Before, Declaration After)> Edited { get; }

    /// <summary>The declarations of the changed files that are as they were.</summary>
    public List<(Declaration Before, Declaration After)> Kept { get; }

    /// <summary>The new members of classes that may have objects already.</summary>
    public IEnumerable<Declaration> AddedToOldTypes => Added.Where(each => !each.IsType && Existed(each.Type));

    public IEnumerable<Declaration> AddedOrEdited => Added.Concat(Edited.Select(each => each.After));

    public IEnumerable<Declaration> Declarations => Files.SelectMany(file => file.Declarations);

    public static async Task<ProjectDiff> Of(Project before, Project after)
    {
        // The second run of the generators is quick if it follows the first.
        var (old, now) = (await SourceFile.In(before, withGenerated: true), await SourceFile.In(after, true));
        return new ProjectDiff(after.Id, old, now, (await before.GetCompilationAsync())!);
    }

    public bool Existed(string type) => Before.Assembly.GetTypeByMetadataName(type) is not null;

    public SourceFile FileOf(Declaration declaration) =>
        Files.First(file => file.Root.SyntaxTree == declaration.Node.SyntaxTree);

    /// <summary>Whether the file parses, has no directive, and has changed only in the bodies of its methods.</summary>
    public bool HasOnlyEditedBodies(SourceFile file)
    {
        var tree = file.Root.SyntaxTree;
        return FilesBefore.Find(each => each.Document.Id == file.Document.Id)?.Root is { ContainsDirectives: false } old
            && file.Root is { ContainsDirectives: false, ContainsDiagnostics: false }
            && old.SyntaxTree.IsEquivalentTo(tree, topLevel: true)
            && Edited.Where(each => each.After.Node.SyntaxTree == tree).All(each =>
                each.After is { HasBody: true, IsConstructor: false } && each.After.HasInitializerOf(each.Before));
    }

    private static List<SourceFile> Differing(List<SourceFile> files, List<SourceFile> others)
    {
        var roots = others.ToDictionary(file => file.Document.Id, file => file.Root);
        return files.FindAll(file =>
            !roots.TryGetValue(file.Document.Id, out var other)
            || (other != file.Root && !other.SyntaxTree.GetText().ContentEquals(file.Root.SyntaxTree.GetText())));
    }

    private static Dictionary<string, Declaration> ByKey(List<SourceFile> files) =>
        files.SelectMany(file => file.Declarations).DistinctBy(each => each.Key).ToDictionary(each => each.Key);
}
