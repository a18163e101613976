using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Xamine.Deltas.Edits;

/// <summary>
/// Finds code whose text is the same and whose meaning is not, such as the caller of a partial method that has been
/// given a body, or of a method that has gone. Roslyn compiles only code whose text has changed.
/// </summary>
internal sealed class UnchangedCallers
{
    private readonly HashSet<(string Type, string Name)> _members = [];
    private readonly HashSet<string> _names = [];
    private readonly HashSet<string> _removedNames = [];
    private readonly HashSet<Declaration> _compiledAnyway = [];
    private readonly HashSet<DocumentId> _filesThatLostUsings = [];

    public UnchangedCallers(IEnumerable<ProjectDiff> diffs)
    {
        foreach (var diff in diffs)
        {
            var withNewSignature = diff.Edited.Where(each => each.Before.Signature != each.After.Signature);
            var gone = diff.Removed.Concat(withNewSignature.Select(each => each.Before)).ToList();
            var added = diff.Added.Where(each => diff.Existed(each.Type) != each.IsType || IsExtension(each));
            foreach (var member in gone.Concat(added))
            {
                _members.Add((member.TypeName, member.Name));
                _names.Add(member.IsConstructor ? member.TypeName : member.Name);
            }
            _removedNames.UnionWith(gone.Select(each => each.IsConstructor ? each.TypeName : each.Name));
            _compiledAnyway.UnionWith(diff.AddedOrEdited);
            _filesThatLostUsings.UnionWith(diff.ChangedFiles.Where(file => LostUsing(diff, file)).Select(IdOf));
        }
    }

    /// <summary>Inserts spaces before a statement of each such member, so that Roslyn compiles it again.</summary>
    /// <param name="distance">This must differ from that of the update before.</param>
    public async Task Rewrite(IEnumerable<SourceFile> files, Rewrites rewrites, int distance)
    {
        foreach (var file in files)
        {
            var isWhole = _filesThatLostUsings.Contains(IdOf(file));
            foreach (var code in file.Declarations.Where(each => isWhole || each.Mentions.Overlaps(_names)))
            {
                if (_compiledAnyway.Contains(code))
                    continue;
                foreach (var name in code.Names.Where(name => isWhole || _names.Contains(name.Identifier.ValueText)))
                {
                    if (isWhole || IsAffected(name, await file.Model()))
                        rewrites.Insert(file, StatementOf(name)?.SpanStart ?? 0, new string(' ', distance));
                }
            }
        }
    }

    private static DocumentId IdOf(SourceFile file) => file.Document.Id;

    private static bool IsExtension(Declaration member) =>
        member.Node is MethodDeclarationSyntax { ParameterList.Parameters: [var first, ..] }
        && first.Modifiers.Any(SyntaxKind.ThisKeyword);

    private static bool LostUsing(ProjectDiff diff, SourceFile file)
    {
        static IEnumerable<string> Usings(SourceFile each) => each.Root
            .DescendantNodes(node => node is CompilationUnitSyntax or BaseNamespaceDeclarationSyntax)
            .OfType<UsingDirectiveSyntax>()
            .Select(directive => directive.ToString());
        return !file.IsGenerated
            && diff.FilesBefore.Find(each => IdOf(each) == IdOf(file)) is { } before
            && Usings(before).Except(Usings(file)).Any();
    }

    private static SyntaxNode? StatementOf(SyntaxNode name) => name.AncestorsAndSelf().FirstOrDefault(node =>
        node is StatementSyntax or ConstructorInitializerSyntax
        || node.Parent is ArrowExpressionClauseSyntax or EqualsValueClauseSyntax { Parent: PropertyDeclarationSyntax }
        || node is FieldDeclarationSyntax);

    /// <summary>A name that meant a member which has gone may now mean one of any other class.</summary>
    private bool IsAffected(SimpleNameSyntax name, SemanticModel model)
    {
        var used = name.Parent is ObjectCreationExpressionSyntax creation ? creation : (ExpressionSyntax)name;
        return model.GetSymbolInfo(used).Symbol switch
        {
            null => true,
            INamedTypeSymbol type => _members.Contains((type.Name, type.Name)),
            ILocalSymbol or IParameterSymbol => false,
            var member => _members.Contains((member.ContainingType?.Name ?? "", member.Name))
                || _removedNames.Contains(member.Name),
        };
    }
}
