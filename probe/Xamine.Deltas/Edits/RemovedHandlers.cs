using Microsoft.CodeAnalysis.CSharp.Syntax;
using Xamine.Deltas.Build;

namespace Xamine.Deltas.Edits;

/// <summary>
/// Keeps the removed handlers of Avalonia's views as empty methods. Unwiring one needs a delegate of it, and the
/// runtime may be unable to read the signature of a method that a delta has deleted.
/// </summary>
internal static class RemovedHandlers
{
    public static IEnumerable<Declaration> In(ProjectDiff diff, RunningAssembly assembly) => diff.Removed.Where(each =>
        each.Node is MethodDeclarationSyntax { ParameterList.Parameters.Count: 2, Arity: 0 } method
        && method.ReturnType.ToString() == "void"
        && !method.Modifiers.Any(modifier => modifier.Text is "partial" or "override")
        && assembly.IsView(each.Type));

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
