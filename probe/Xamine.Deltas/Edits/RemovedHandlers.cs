using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Xamine.Deltas.Edits;

/// <summary>
/// Keeps removed event handlers as empty methods. Unwiring one needs a delegate of it, and the
/// runtime may be unable to read the signature of a method that a delta has deleted.
/// </summary>
internal static class RemovedHandlers
{
    public static IEnumerable<Declaration> In(ProjectDiff diff) => diff.Removed.Where(each =>
        each.Node is MethodDeclarationSyntax { ParameterList.Parameters: [var sender, _], Arity: 0 } method
        && method.ReturnType.ToString() == "void"
        && !method.Modifiers.Any(modifier => modifier.Text is "partial" or "override")
        && $"{sender.Type}".TrimEnd('?') is "object" or "Object");

    public static void Keep(IEnumerable<Declaration> handlers, List<SourceFile> files, Rewrites rewrites)
    {
        foreach (var handler in handlers.DistinctBy(each => each.Key))
        {
            var file = files.Find(each => each.Document.FilePath == handler.Node.SyntaxTree.FilePath);
            var type = file?.Declarations.Find(each => each.IsType && each.Type == handler.Type);
            if (type is null || files.Exists(each => each.Declarations.Exists(code => code.Key == handler.Key)))
                continue;
            var method = (MethodDeclarationSyntax)handler.Node;
            var parameters = string.Join(", ", method.ParameterList.Parameters);
            var end = ((BaseTypeDeclarationSyntax)type.Node).CloseBraceToken.SpanStart;
            rewrites.Insert(file!, end, $"{method.Modifiers} void {method.Identifier}({parameters}) {{ }} ");
        }
    }
}
