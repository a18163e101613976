using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Xamine.Deltas.Edits;

/// <summary>Works out from names alone what an edit means for the results that the app already has.</summary>
internal sealed class Effects(List<ProjectDiff> diffs, List<SourceFile> files)
{
    private IEnumerable<Declaration> Members => files.SelectMany(file => file.Declarations).Where(each => !each.IsType);

    /// <summary>Lists the new and edited properties and converters, and those that use edited code.</summary>
    public List<string> OutdatedNames()
    {
        var edited = diffs.SelectMany(diff => diff.Edited)
            .Where(each => each.After.HasBody && ReadingCode(each.Before) != ReadingCode(each.After));
        var found = diffs.SelectMany(diff => diff.AddedToOldTypes).Concat(edited.Select(each => each.After)).ToList();
        var names = new HashSet<string>();
        for (var done = 0; done < found.Count;)
        {
            var fresh = found.Skip(done).Where(GivesValue).Select(each => each.Name).Where(names.Add).ToHashSet();
            done = found.Count;
            found.AddRange(Members.Where(each =>
                each.Mentions.Overlaps(fresh) && GivesValue(each) && Reads(each, fresh)));
        }
        var outdated = found.Where(each => each.Node is PropertyDeclarationSyntax || each.Name is "Convert");
        return [.. outdated.Select(each => each.Name is "Convert" ? each.TypeName : each.Name).Distinct()];
    }

    public IEnumerable<PastCode> PastCode()
    {
        foreach (var diff in diffs)
        {
            foreach (var (before, after) in diff.Edited)
            {
                if (KindOf(before, after) is { } kind)
                    yield return new PastCode { Kind = kind, Name = after.FullName };
            }
            foreach (var added in diff.AddedToOldTypes.Where(each => each.IsConstructor))
                yield return new PastCode { Kind = SetUpCode.KindOf(added)!.Value, Name = added.FullName };
        }
    }

    private static bool GivesValue(Declaration member) =>
        !member.IsConstructor
        && (member.Node as MethodDeclarationSyntax)?.ReturnType.ToString() is not ("void" or "Task");

    private static bool Reads(Declaration member, HashSet<string> names) => member.Names.Any(name =>
        names.Contains(name.Identifier.ValueText) && !name.Ancestors().Any(IsNotRunByRead));

    private static bool IsNotRunByRead(SyntaxNode node) =>
        node is AttributeListSyntax or FieldDeclarationSyntax or AccessorDeclarationSyntax { Keyword.Text: not "get" }
            or EqualsValueClauseSyntax { Parent: PropertyDeclarationSyntax };

    private static string ReadingCode(Declaration member) =>
        string.Join(' ', member.Node.DescendantTokens(node => !IsNotRunByRead(node)));

    private static bool MayLoopForLong(SyntaxNode node) =>
        node is WhileStatementSyntax or DoStatementSyntax or ForStatementSyntax { Condition: null }
            or CommonForEachStatementSyntax { AwaitKeyword.Text: "await" };

    private PastCodeKind? KindOf(Declaration before, Declaration after) =>
        SetUpCode.KindOf(after)
        ?? (!after.HasInitializerOf(before)
                ? after.IsStatic ? PastCodeKind.StaticInitializer : PastCodeKind.Initializer
            : (after.IsType || after.Node is PropertyDeclarationSyntax) && !after.HasAttributesOf(before)
                ? PastCodeKind.Attributes
            : after.Node is not MethodDeclarationSyntax ? null
            : IsOnlyCalledInSetUp(after, []) ? PastCodeKind.SetUp
            : after.Name is "ToString" ? PastCodeKind.Text
            : before.Node.DescendantNodes().Any(MayLoopForLong) ? PastCodeKind.Loop
            : null);

    private bool IsOnlyCalledInSetUp(Declaration method, HashSet<Declaration> seen)
    {
        var callers = Members.Where(each => each != method && each.Mentions.Contains(method.Name)).ToList();
        bool OnlyCalls(Declaration caller) =>
            caller.Names.Where(name => name.Identifier.ValueText == method.Name).All(SetUpCode.IsCalled);
        return seen.Add(method) && callers.Count > 0 && callers.TrueForAll(caller =>
            OnlyCalls(caller)
            && (SetUpCode.KindOf(caller) is not null
                || (caller.Initializer is not null && !caller.HasBody)
                || (caller.Node is MethodDeclarationSyntax && IsOnlyCalledInSetUp(caller, seen))));
    }
}
