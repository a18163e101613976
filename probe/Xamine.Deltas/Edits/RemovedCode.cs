using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Xamine.Deltas.Build;
using Xamine.Deltas.Emit;

namespace Xamine.Deltas.Edits;

/// <summary>A delta makes removed code throw. This finds what the app may still call, though no source does.</summary>
internal static class RemovedCode
{
    /// <summary>Methods of LINQ and the collections whose names start like this do not keep a delegate.</summary>
    private static readonly string[] Queries =
    [
        "Aggregate", "All", "Any", "Average", "ConvertAll", "Count", "DistinctBy", "Exists", "Find", "First", "ForEach",
        "GroupBy", "Last", "Max", "Min", "OrderBy", "RemoveAll", "Select", "Single", "SkipWhile", "Sort", "Sum",
        "TakeWhile", "ThenBy", "ToDictionary", "ToLookup", "TrueForAll", "Where", "Zip",
    ];

    /// <summary>Lists the names that their types no longer have.</summary>
    public static IEnumerable<string> Names(ProjectDiff diff) =>
        diff.Removed.Where(each => each.HasName && !IsNameKept(diff, each)).Select(each => each.Name);

    /// <param name="filesBefore">The files of all projects, as the app runs them.</param>
    public static async Task<List<CodeObstacle>> StillInUse(
        ProjectDiff diff, IReadOnlyList<SourceFile> filesBefore, BuiltSolution built)
    {
        // A member whose type has changed is a new one to the runtime.
        var removed = diff.Removed
            .Concat(diff.Edited.Where(each => TypeOf(each.Before) != TypeOf(each.After)).Select(each => each.Before))
            .Where(each => each.Node is MethodDeclarationSyntax or PropertyDeclarationSyntax);
        var views = built.Projects.SelectMany(project => project.Compiled.KeptFiles)
            .Where(file => file.Path.EndsWith("xaml", StringComparison.OrdinalIgnoreCase));
        // WPF's build wires the handlers of XAML in such files, and a reload of the XAML unwires them.
        var written = filesBefore.Where(file => !built.HasWritten(file.Document));
        var obstacles = new List<CodeObstacle>();
        foreach (var member in removed)
        {
            if (member.Node is MethodDeclarationSyntax && await IsKeptAsDelegate(member.Name, written))
                obstacles.Add(member.Obstacle(ObstacleKind.RemovedDelegate));
            else if (IsNameKept(diff, member) && views.Any(view => IsInAttribute(member.Name, view.Text)))
                obstacles.Add(member.Obstacle(ObstacleKind.ChangedUnderXaml));
        }
        return obstacles;
    }

    /// <summary>Only Roslyn knows which lambdas and awaits it has matched. It leaves a message in the others.</summary>
    public static IEnumerable<CodeObstacle> InBodies(ProjectDiff diff, EmittedDelta delta)
    {
        var before = diff.Edited.Select(each => each.Before).Concat(diff.Removed);
        var withLambdas = before.Where(code => delta.HasText("lambda or local function")
            && KeepsLambda(code, diff.Before.GetSemanticModel(code.Node.SyntaxTree)));
        var withAwaits = before.Where(code => delta.HasText("resume suspended")
            && code.Node.DescendantNodes().Any(node => node is AwaitExpressionSyntax or YieldStatementSyntax));
        return withLambdas.Take(1).Select(code => code.Obstacle(ObstacleKind.RemovedLambda))
            .Concat(withAwaits.Take(1).Select(code => code.Obstacle(ObstacleKind.RemovedAwait)));
    }

    private static bool IsNameKept(ProjectDiff diff, Declaration removed) =>
        diff.Declarations.Any(each => each.Name == removed.Name && each.Type == removed.Type);

    private static bool IsInAttribute(string name, string xaml) => Regex.IsMatch(xaml, $@"=\s*""[^""]*\b{name}\b");

    private static string? TypeOf(Declaration member) =>
        ((member.Node as MethodDeclarationSyntax)?.ReturnType ?? (member.Node as PropertyDeclarationSyntax)?.Type)
            ?.ToString().Replace("string?", "string");

    private static bool KeepsLambda(Declaration code, SemanticModel model)
    {
        var nodes = code.IsType ? [] : code.Node.DescendantNodes().ToList();
        var functions = nodes.OfType<LocalFunctionStatementSyntax>().Select(each => each.Identifier.ValueText).ToList();
        return nodes.OfType<AnonymousFunctionExpressionSyntax>().Any(lambda => !IsGivenToQuery(lambda, model))
            || code.Names.Any(name => functions.Contains(name.Identifier.ValueText) && IsKeptAsDelegate(name, model));
    }

    private static async Task<bool> IsKeptAsDelegate(string method, IEnumerable<SourceFile> files)
    {
        foreach (var file in files)
        {
            var uses = file.Declarations.Where(each => each.Mentions.Contains(method))
                .SelectMany(each => each.Names.Where(name => name.Identifier.ValueText == method)).ToList();
            if (uses.Count > 0 && await file.Model() is var model && uses.Exists(use => IsKeptAsDelegate(use, model)))
                return true;
        }
        return false;
    }

    private static bool IsKeptAsDelegate(SimpleNameSyntax name, SemanticModel model)
    {
        var whole = name.Parent is MemberAccessExpressionSyntax or MemberBindingExpressionSyntax ? name.Parent : name;
        return whole.Parent is not InvocationExpressionSyntax && !IsGivenToQuery(whole, model)
            && whole.Parent?.Parent?.Parent is not InvocationExpressionSyntax
            {
                Expression: IdentifierNameSyntax { Identifier.Text: "nameof" },
            };
    }

    // Rx has the same names, and keeps its delegates.
    private static bool IsGivenToQuery(SyntaxNode value, SemanticModel model) =>
        value.Parent?.Parent?.Parent is InvocationExpressionSyntax call
        && call.Expression.GetLastToken().Text is var method
        && Queries.Any(query => method.StartsWith(query, StringComparison.Ordinal))
        && model.GetSymbolInfo(call).Symbol?.ContainingNamespace.ToDisplayString()
            is "System" or "System.Linq" or "System.Collections.Generic" or "System.Collections.Immutable";
}
