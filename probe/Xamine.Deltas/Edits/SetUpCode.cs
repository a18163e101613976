using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Xamine.Deltas.Edits;

/// <summary>Recognises code that runs once for the app or for an object, and not again after an update.</summary>
internal static class SetUpCode
{
    private static readonly string[] StartUpEndings =
        ["Startup", "BuildAvaloniaApp", "OnFrameworkInitializationCompleted"];

    private static readonly string[] SetUpEndings =
    [
        "Loaded", "Initialized", "OnOpened", "_Opened", "ContentRendered", "OnApplyTemplate", "AttachedToVisualTree",
        "AttachedToLogicalTree", "DataContextChanged",
    ];

    public static PastCodeKind? KindOf(Declaration code)
    {
        bool IsNamed(string[] endings) =>
            code.Node is MethodDeclarationSyntax or GlobalStatementSyntax
            && endings.Any(ending => code.Name.EndsWith(ending, StringComparison.Ordinal));
        return code.IsConstructor ? code.IsStatic ? PastCodeKind.StaticConstructor : PastCodeKind.Constructor
            : code.Name == "Main" || IsNamed(StartUpEndings) ? PastCodeKind.StartUp
            : IsNamed(SetUpEndings) ? PastCodeKind.SetUp
            : null;
    }

    /// <summary>Lists the members of one type that its set-up code runs, at any depth.</summary>
    public static HashSet<Declaration> ReachedIn(IEnumerable<Declaration> members)
    {
        var byName = members.ToLookup(member => member.Name);
        var pending = new Stack<Declaration>(byName.SelectMany(group => group).Where(each => KindOf(each) is not null));
        var reached = new HashSet<Declaration>();
        while (pending.TryPop(out var code))
        {
            if (!reached.Add(code))
                continue;
            foreach (var name in code.Names.Where(name => IsCalled(name) || IsAssigned(name)))
                byName[name.Identifier.ValueText].ToList().ForEach(pending.Push);
        }
        return reached;
    }

    /// <summary>A call in a lambda does not count, since that may run at any time.</summary>
    public static bool IsCalled(SimpleNameSyntax name) =>
        Whole(name).Parent is InvocationExpressionSyntax && !IsDeferred(name);

    public static bool IsAssigned(SimpleNameSyntax name) =>
        AssignmentTo(name) is { OperatorToken.Text: "=" } && !IsDeferred(name);

    public static AssignmentExpressionSyntax? AssignmentTo(SimpleNameSyntax name)
    {
        var target = Whole(name);
        if (target.Parent is ArgumentSyntax { Parent: TupleExpressionSyntax tuple })
            target = tuple;
        return target.Parent is AssignmentExpressionSyntax assignment && assignment.Left == target ? assignment : null;
    }

    private static bool IsDeferred(SyntaxNode node) =>
        node.FirstAncestorOrSelf<AnonymousFunctionExpressionSyntax>() is not null;

    private static ExpressionSyntax Whole(SimpleNameSyntax name) =>
        name.Parent is MemberAccessExpressionSyntax access && access.Name == name ? access : name;
}
