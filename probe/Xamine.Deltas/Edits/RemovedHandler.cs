using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Xamine.Deltas.Edits;

/// <summary>
/// An event handler that an edit has removed, and that is kept as an empty method. The code that WPF's build wrote
/// still names it, it stays wired until the XAML is patched, and a method that a delta has deleted throws.
/// </summary>
/// <param name="Stub">It names its types in full, since the edit may have removed their namespace's using too.</param>
internal sealed record RemovedHandler(Declaration Declaration, string Stub)
{
    public static IEnumerable<RemovedHandler> In(ProjectDiff diff) =>
        from removed in diff.Removed
        let method = removed.Node as MethodDeclarationSyntax
        where method is { ParameterList.Parameters.Count: 2, Arity: 0 }
            && method.ReturnType.ToString() == "void"
            && !method.Modifiers.Any(modifier => modifier.Text is "partial" or "override")
        let symbol = diff.Before.GetSemanticModel(removed.Node.SyntaxTree).GetDeclaredSymbol(method!)!
        where symbol.Parameters[0].Type.SpecialType == SpecialType.System_Object
            || IsEventArgs(symbol.Parameters[1].Type)
        select new RemovedHandler(removed, StubOf(method!, symbol));

    public static void Keep(IEnumerable<RemovedHandler> handlers, List<SourceFile> files, Rewrites rewrites)
    {
        foreach (var (handler, stub) in handlers.DistinctBy(each => each.Declaration.Key))
        {
            var file = files.Find(each => each.Document.FilePath == handler.Node.SyntaxTree.FilePath);
            var type = file?.Declarations.Find(each => each.IsType && each.Type == handler.Type);
            // Beside another overload, the empty method could be the better match for a real call.
            var isNameTaken = files.SelectMany(each => each.Declarations)
                .Any(code => code.Type == handler.Type && code.Name == handler.Name);
            if (type is not null && !isNameTaken)
                rewrites.Insert(file!, ((BaseTypeDeclarationSyntax)type.Node).CloseBraceToken.SpanStart, stub);
        }
    }

    private static bool IsEventArgs(ITypeSymbol? type) =>
        type is not null && (type.ToDisplayString() == "System.EventArgs" || IsEventArgs(type.BaseType));

    private static string StubOf(MethodDeclarationSyntax method, IMethodSymbol symbol)
    {
        var format = SymbolDisplayFormat.FullyQualifiedFormat
            .AddMiscellaneousOptions(SymbolDisplayMiscellaneousOptions.IncludeNullableReferenceTypeModifier);
        var parameters = method.ParameterList.Parameters.Zip(
            symbol.Parameters, (each, own) => $"{each.Modifiers} {own.Type.ToDisplayString(format)} {each.Identifier}");
        return $"{method.Modifiers} void {method.Identifier}({string.Join(", ", parameters)}) {{ }} ";
    }
}
