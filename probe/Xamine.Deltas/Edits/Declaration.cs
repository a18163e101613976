using System.Runtime.CompilerServices;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Xamine.Deltas.Edits;

/// <summary>A type or a member, known by its syntax alone. Each variable of a field is one.</summary>
internal sealed class Declaration
{
    private static readonly ConditionalWeakTable<SyntaxNode, List<Declaration>> OfRoots = [];
    private HashSet<string>? _mentions;

    private Declaration(SyntaxNode node, MemberDeclarationSyntax member, string type)
    {
        (Node, Member, Type) = (node, member, type);
        Name = node switch
        {
            VariableDeclaratorSyntax variable => variable.Identifier.ValueText,
            BaseTypeDeclarationSyntax named => named.Identifier.ValueText,
            DelegateDeclarationSyntax named => named.Identifier.ValueText,
            MethodDeclarationSyntax named => named.Identifier.ValueText,
            PropertyDeclarationSyntax named => named.Identifier.ValueText,
            EventDeclarationSyntax named => named.Identifier.ValueText,
            EnumMemberDeclarationSyntax named => named.Identifier.ValueText,
            ConstructorDeclarationSyntax => IsStatic ? ".cctor" : ".ctor",
            GlobalStatementSyntax => "Main",
            _ => "." + node.Kind(),
        };
        var parameters = node.ChildNodes().OfType<BaseParameterListSyntax>().SelectMany(list => list.Parameters);
        var part = node switch
        {
            BaseTypeDeclarationSyntax => node.SyntaxTree.FilePath,
            GlobalStatementSyntax => $"{node.Parent!.ChildNodes().TakeWhile(each => each != node).Count()}",
            _ when member.Modifiers.Any(SyntaxKind.PartialKeyword) && !HasBody => "definition",
            _ => node.ChildNodes().OfType<ExplicitInterfaceSpecifierSyntax>().FirstOrDefault()?.ToString(),
        };
        var arity = (node as MethodDeclarationSyntax)?.Arity;
        Key = $"{type} {Name} {arity}({string.Join(',', parameters.Select(each => each.Type))}) {part}";
    }

    public SyntaxNode Node { get; }

    /// <summary>The node that has the modifiers and the attributes.</summary>
    public MemberDeclarationSyntax Member { get; }

    /// <summary>The metadata name of the type that has this member, or of this type.</summary>
    public string Type { get; }

    public string Name { get; }

    /// <summary>This stays the same through edits of the body.</summary>
    public string Key { get; }

    public bool IsType => Node is BaseTypeDeclarationSyntax;

    /// <summary>A constructor, an indexer or an operator has no name that code could mention.</summary>
    public bool HasName => Name[0] != '.';

    public bool IsStatic => Member.Modifiers.Any(SyntaxKind.StaticKeyword);

    public bool IsConstructor => Node is ConstructorDeclarationSyntax;

    /// <summary>Whether it is a field, an event or a property that may hold a value of its own.</summary>
    public bool IsVariable =>
        Node is VariableDeclaratorSyntax or PropertyDeclarationSyntax && !Member.Modifiers.Any(SyntaxKind.ConstKeyword);

    public string TypeName => Type[(Type.LastIndexOfAny(['.', '+']) + 1)..].Split('`')[0];

    public string FullName => IsType || !HasName ? TypeName : $"{TypeName}.{Name}";

    /// <summary>It is null also for an initialiser that gives the default value.</summary>
    public ExpressionSyntax? Initializer =>
        ((Node as VariableDeclaratorSyntax)?.Initializer ?? (Node as PropertyDeclarationSyntax)?.Initializer)?.Value
            is { } value && value.ToString().TrimEnd('!') is not ("null" or "default")
            ? value
            : null;

    public bool HasBody => Node.DescendantNodes().Any(node => node is BlockSyntax or ArrowExpressionClauseSyntax);

    /// <summary>The names in its own code, which for a type leaves out the members.</summary>
    public IEnumerable<SimpleNameSyntax> Names =>
        (Node is VariableDeclaratorSyntax ? Member : Node)
            .DescendantNodes(node => node == Node || node == Member || node is not MemberDeclarationSyntax)
            .OfType<SimpleNameSyntax>();

    public HashSet<string> Mentions => _mentions ??= [.. Names.Select(name => name.Identifier.ValueText)];

    /// <summary>What its callers are compiled against.</summary>
    public string Signature => string.Join(' ', Member
        .DescendantTokens(node => node == Member || node is not (MemberDeclarationSyntax or AttributeListSyntax
            or BlockSyntax or ArrowExpressionClauseSyntax or ConstructorInitializerSyntax or VariableDeclaratorSyntax
            or EqualsValueClauseSyntax { Parent: PropertyDeclarationSyntax }))
        .Where(token => token.Text is not (";" or "async")));

    public static List<Declaration> In(SyntaxNode root) => OfRoots.GetValue(root, _ => [.. Under(root, "", "")]);

    public static string TypeOfKey(string key) => key[..key.IndexOf(' ')];

    public bool IsEquivalentTo(Declaration other) =>
        Signature == other.Signature && HasAttributesOf(other)
        && (IsType || SyntaxFactory.AreEquivalent(Node, other.Node, topLevel: false));

    public bool HasAttributesOf(Declaration other) =>
        SyntaxFactory.AreEquivalent(Member.AttributeLists, other.Member.AttributeLists, topLevel: false);

    public bool HasInitializerOf(Declaration other) =>
        SyntaxFactory.AreEquivalent(Initializer, other.Initializer, topLevel: false);

    public CodeObstacle Obstacle(ObstacleKind kind) => new()
    {
        Kind = kind,
        File = Node.SyntaxTree.FilePath,
        Line = (uint)Node.GetLocation().GetLineSpan().StartLinePosition.Line + 1,
        Detail = FullName,
    };

    private static IEnumerable<Declaration> Under(SyntaxNode parent, string prefix, string owner) =>
        parent.ChildNodes().OfType<MemberDeclarationSyntax>().SelectMany(member =>
        {
            switch (member)
            {
                case BaseNamespaceDeclarationSyntax space:
                    return Under(space, $"{prefix}{space.Name}.", "");
                case BaseTypeDeclarationSyntax type:
                    var arity = type is TypeDeclarationSyntax { Arity: > 0 } generic ? $"`{generic.Arity}" : "";
                    var name = prefix + type.Identifier.ValueText + arity;
                    return Under(type, name + "+", name).Prepend(new Declaration(type, type, name));
                case BaseFieldDeclarationSyntax field:
                    return field.Declaration.Variables.Select(variable => new Declaration(variable, field, owner));
                default:
                    return [new Declaration(member, member, member is GlobalStatementSyntax ? "Program" : owner)];
            }
        });
}
