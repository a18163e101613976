using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Xamine.Deltas.Edits;

/// <summary>
/// Gives a new member its value in objects that are older than it. Beside the member goes a flag, which only a
/// constructor that knows the member sets. Each use calls a method that first runs the initialiser if the flag is off.
/// </summary>
internal sealed class LateInitializers(List<SourceFile> files, Rewrites rewrites)
{
    public static string MethodOf(Declaration variable) => variable.Name + "__Value";

    /// <summary>A static member gets its value at once, since XAML may read it by reflection.</summary>
    public static bool IsEager(Declaration variable) => variable.IsStatic && !variable.Type.Contains('`');

    /// <summary>Finds the initialiser, or else the value that the only constructor assigns and does not use.</summary>
    public static ExpressionSyntax? ValueOf(Declaration variable, SourceFile file)
    {
        if (variable.Initializer is not null || variable.HasBody)
            return variable.Initializer;
        var constructors = file.Declarations.FindAll(each =>
            each.IsConstructor && each.Type == variable.Type && each.IsStatic == variable.IsStatic);
        if (constructors is not [var constructor]
            || constructor.Names.Where(name => name.Identifier.ValueText == variable.Name).ToList() is not [var only]
            || SetUpCode.AssignmentTo(only) is not { OperatorToken.Text: "=" } assignment)
        {
            return null;
        }
        var isOwn = assignment.Left is SimpleNameSyntax
            or MemberAccessExpressionSyntax { Expression: ThisExpressionSyntax };
        var holder = assignment.Parent is ExpressionStatementSyntax statement ? statement.Parent : assignment.Parent;
        return isOwn && holder?.Parent == constructor.Node ? assignment.Right : null;
    }

    /// <summary>Rewrites the members that have these keys, whichever update added them.</summary>
    public async Task Rewrite(IReadOnlySet<string> keys)
    {
        var variables = files
            .SelectMany(file => file.Declarations.Select(each => (file, each)))
            .Where(pair => pair.each.IsVariable && keys.Contains(pair.each.Key))
            .ToList();
        foreach (var (_, field) in variables.Where(pair => pair.each.Node is VariableDeclaratorSyntax))
            await RewriteUses(field);
        foreach (var (file, variable) in variables)
        {
            if (variable.Member is FieldDeclarationSyntax field)
                RewriteField(file, variable, field);
            else if (variable.Member is PropertyDeclarationSyntax property)
                RewriteProperty(file, variable, property);
        }
    }

    private async Task RewriteUses(Declaration field)
    {
        foreach (var file in files)
        {
            var names = file.Declarations.Where(each => each.Mentions.Contains(field.Name))
                .SelectMany(each => each.Names)
                .Where(name => name.Identifier.ValueText == field.Name && ReadsObject(name));
            foreach (var name in names)
            {
                var declared = (await file.Model()).GetSymbolInfo(name).Symbol?.DeclaringSyntaxReferences ?? [];
                if (declared.Any(each => each.Span == field.Node.Span && each.SyntaxTree == field.Node.SyntaxTree))
                    rewrites.Replace(file, name.Span, MethodOf(field) + "()");
            }
        }
    }

    /// <summary>An object initialiser works on a new object, which has the value.</summary>
    private static bool ReadsObject(SimpleNameSyntax name) =>
        SetUpCode.AssignmentTo(name)?.Parent.IsKind(SyntaxKind.ObjectInitializerExpression) != true
        && !name.Ancestors().OfType<InvocationExpressionSyntax>().Any(call => call.Expression.ToString() == "nameof");

    private void RewriteField(SourceFile file, Declaration variable, FieldDeclarationSyntax field)
    {
        foreach (var modifier in field.Modifiers.Where(each => each.IsKind(SyntaxKind.ReadOnlyKeyword)))
            rewrites.Replace(file, modifier.Span, "");
        var access = string.Join(' ', field.Modifiers.Where(each => SyntaxFacts.IsAccessibilityModifier(each.Kind())));
        var storage = ((VariableDeclaratorSyntax)variable.Node).Identifier.Text;
        rewrites.Insert(file, field.Span.End, AddedMembers(file, variable, field.Declaration.Type, access, storage));
    }

    /// <summary>The compiler's own field has no name in C#, so the property gets another.</summary>
    private void RewriteProperty(SourceFile file, Declaration variable, PropertyDeclarationSyntax property)
    {
        var storage = variable.Name + "__Field";
        var initializer = property.Initializer is { } clause ? rewrites.TextOf(file, clause) : "";
        var added = $" private {(variable.IsStatic ? "static" : "")} {property.Type} {storage} {initializer};"
            + AddedMembers(file, variable, property.Type, "private", storage);
        var start = property.Initializer?.SpanStart ?? property.Span.End;
        rewrites.Replace(file, TextSpan.FromBounds(start, property.Span.End), added);

        // A generator may implement a partial property in another file.
        var parts =
            from each in files
            from part in each.Declarations
            where part.Type == variable.Type && part.Name == variable.Name
            where part.HasBody || !property.Modifiers.Any(SyntaxKind.PartialKeyword)
            select (File: each, part.Node);
        foreach (var part in parts)
            RewriteAccessors(part.File, (PropertyDeclarationSyntax)part.Node, variable);
    }

    private void RewriteAccessors(SourceFile file, PropertyDeclarationSyntax property, Declaration variable)
    {
        var value = MethodOf(variable) + "()";
        // The oldest supported Roslyn does not have this kind.
        foreach (var keyword in property.DescendantNodes().Where(node => node.Kind().ToString() == "FieldExpression"))
            rewrites.Replace(file, keyword.Span, value);
        var accessors = property.AccessorList?.Accessors ?? default;
        var needsSetter = accessors.Count == 1 && file.Declarations.Exists(code =>
            code.IsConstructor && code.Type == variable.Type
            && code.Names.Any(name => name.Identifier.ValueText == variable.Name && SetUpCode.IsAssigned(name)));
        var isPrivate = !property.Modifiers.Any(each => each.Text is "public" or "internal" or "protected");
        var setter = needsSetter ? $" {(isPrivate ? "" : "private")} set => {value} = value;" : "";
        foreach (var accessor in accessors.Where(each => each is { Body: null, ExpressionBody: null }))
        {
            var body = accessor.IsKind(SyntaxKind.GetAccessorDeclaration) ? $"{value};{setter}" : $"{value} = value;";
            rewrites.Replace(file, accessor.SemicolonToken.Span, " => " + body);
        }
    }

    /// <summary>This keeps the code below on its lines.</summary>
    private static string OnOneLine(string code, SourceFile file)
    {
        var holder = SyntaxFactory.ParseMemberDeclaration($"int x = {code};", 0, file.Root.SyntaxTree.Options)!;
        var flat = holder.ReplaceTrivia(holder.DescendantTrivia(), (_, _) => SyntaxFactory.Space).ToString();
        return flat[(flat.IndexOf('=') + 1)..^1];
    }

    private string AddedMembers(SourceFile file, Declaration variable, TypeSyntax type, string access, string storage)
    {
        var (flag, scope) = (variable.Name + "__IsSet", variable.IsStatic ? "static" : "");
        var value = ValueOf(variable, file) is { } found ? OnOneLine(rewrites.TextOf(file, found), file) : "default";
        return $" private {scope} bool {flag} = true; {access} {scope} ref {type} {MethodOf(variable)}() {{"
            + $" if (!{flag}) {{ {flag} = true; {type} __value = {value}; {storage} = __value; }}"
            + $" return ref {storage}; }}";
    }
}
