using Microsoft.CodeAnalysis;

namespace Xamine.Deltas.Edits;

/// <summary>A parsed document, which may be a generated one.</summary>
internal sealed class SourceFile(Document document, SyntaxNode root)
{
    public Document Document => document;

    public SyntaxNode Root => root;

    public List<Declaration> Declarations => Declaration.In(root);

    public bool IsGenerated => document is SourceGeneratedDocument;

    public static async Task<List<SourceFile>> In(Project project, bool withGenerated)
    {
        var documents = project.Documents.Concat(withGenerated ? await project.GetSourceGeneratedDocumentsAsync() : []);
        var parsed = documents.Select(each =>
            Task.Run(async () => new SourceFile(each, (await each.GetSyntaxRootAsync())!)));
        return [.. await Task.WhenAll(parsed)];
    }

    public async Task<SemanticModel> Model() => (await document.GetSemanticModelAsync())!;
}
