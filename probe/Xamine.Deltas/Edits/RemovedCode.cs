using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Xamine.Deltas.Build;
using Xamine.Deltas.Emit;

namespace Xamine.Deltas.Edits;

/// <summary>A delta makes removed code throw. This finds what the app may still call, though no source does.</summary>
internal static class RemovedCode
{
    /// <summary>Library methods whose names start like this use a delegate only to compute their result.</summary>
    private static readonly string[] Queries =
    [
        "Aggregate", "All", "Any", "Average", "ConvertAll", "Count", "DistinctBy", "Exists", "Find", "First", "ForEach",
        "GroupBy", "Last", "Max", "Min", "OrderBy", "RemoveAll", "Select", "Single", "SkipWhile", "Sort", "Sum",
        "TakeWhile", "ThenBy", "ToDictionary", "ToLookup", "TrueForAll", "Where", "Zip",
    ];

    /// <summary>Lists the names that their types no longer have.</summary>
    public static IEnumerable<string> Names(ProjectDiff diff) =>
        diff.Removed.Where(each => each.Name[0] != '.' && !IsNameKept(diff, each)).Select(each => each.Name);

    /// <param name="filesBefore">The files of all projects, as the app runs them.</param>
    public static IEnumerable<CodeObstacle> StillInUse(
        ProjectDiff diff, IReadOnlyList<SourceFile> filesBefore, BuiltSolution built)
    {
        // A member whose type has changed is a new one to the runtime.
        var removed = diff.Removed
            .Concat(diff.Edited.Where(each => TypeOf(each.Before) != TypeOf(each.After)).Select(each => each.Before))
            .Where(each => each.Node is MethodDeclarationSyntax or PropertyDeclarationSyntax);
        var views = built.Projects.SelectMany(project => project.Compiled.KeptFiles)
            .Where(file => file.Path.EndsWith("xaml", StringComparison.OrdinalIgnoreCase));
        // WPF's build wires the handlers of XAML in such files, and a reload of the XAML unwires them.
        var written = filesBefore.Where(file =>
            !built[file.Document.Project.Id].Compiled.KeptFiles.Exists(kept => kept.Path == file.Document.FilePath));
        foreach (var member in removed)
        {
            var uses = written.SelectMany(file => file.Declarations)
                .Where(each => each.Mentions.Contains(member.Name))
                .SelectMany(each => each.Names.Where(name => name.Identifier.ValueText == member.Name));
            if (member.Node is MethodDeclarationSyntax && uses.Any(IsKeptAsDelegate))
                yield return member.Obstacle(ObstacleKind.RemovedDelegate);
            else if (IsNameKept(diff, member) && views.Any(view => IsInAttribute(member.Name, view.Text)))
                yield return member.Obstacle(ObstacleKind.ChangedUnderXaml);
        }
    }

    /// <summary>Only Roslyn knows which lambdas and awaits it has matched. It leaves a message in the others.</summary>
    public static IEnumerable<CodeObstacle> InBodies(ProjectDiff diff, EmittedDelta delta)
    {
        var before = diff.Edited.Select(each => each.Before).Concat(diff.Removed);
        var keepers = before.Where(code => delta.HasText("lambda or local function") && KeepsLambda(code));
        var waiters = before.Where(code => delta.HasText("resume suspended")
            && code.Node.DescendantNodes().Any(node => node is AwaitExpressionSyntax or YieldStatementSyntax));
        return keepers.Take(1).Select(code => code.Obstacle(ObstacleKind.RemovedLambda))
            .Concat(waiters.Take(1).Select(code => code.Obstacle(ObstacleKind.RemovedAwait)));
    }

    private static bool IsNameKept(ProjectDiff diff, Declaration removed) =>
        diff.Declarations.Any(each => each.Name == removed.Name && each.Type == removed.Type);

    private static bool IsInAttribute(string name, string xaml) => Regex.IsMatch(xaml, $@"=\s*""[^""]*\b{name}\b");

    private static string? TypeOf(Declaration member) =>
        ((member.Node as MethodDeclarationSyntax)?.ReturnType ?? (member.Node as PropertyDeclarationSyntax)?.Type)
            ?.ToString().Replace("string?", "string");

    private static bool KeepsLambda(Declaration code)
    {
        var nodes = code.IsType ? [] : code.Node.DescendantNodes().ToList();
        var functions = nodes.OfType<LocalFunctionStatementSyntax>().Select(each => each.Identifier.ValueText).ToList();
        return nodes.OfType<AnonymousFunctionExpressionSyntax>().Any(lambda => !IsGivenToQuery(lambda))
            || code.Names.Any(name => functions.Contains(name.Identifier.ValueText) && IsKeptAsDelegate(name));
    }

    private static bool IsKeptAsDelegate(SimpleNameSyntax name)
    {
        var whole = name.Parent is MemberAccessExpressionSyntax or MemberBindingExpressionSyntax ? name.Parent : name;
        return whole.Parent is not InvocationExpressionSyntax && !IsGivenToQuery(whole)
            && whole.Parent?.Parent?.Parent is not InvocationExpressionSyntax
            {
                Expression: IdentifierNameSyntax { Identifier.Text: "nameof" },
            };
    }

    private static bool IsGivenToQuery(SyntaxNode value) =>
        value.Parent?.Parent?.Parent is InvocationExpressionSyntax call
        && call.Expression.GetLastToken().Text is var method
        && Queries.Any(query => method.StartsWith(query, StringComparison.Ordinal));
}
