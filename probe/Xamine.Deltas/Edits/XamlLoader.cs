using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;
using Xamine.Deltas.Build;

namespace Xamine.Deltas.Edits;

/// <summary>
/// Avalonia's build replaces each <c>AvaloniaXamlLoader.Load(this)</c> with a call of a method that C# cannot name. A
/// delta would bring the loader back, which throws.
/// </summary>
internal static class XamlLoader
{
    private const string Name = "AvaloniaXamlLoader";

    /// <summary>Lists the members that call the loader, and that Roslyn may compile again.</summary>
    /// <param name="changed">The files whose text is not what Roslyn saw last.</param>
    public static IEnumerable<string> KeysOfCallers(List<SourceFile> files, List<SourceFile> changed)
    {
        var declarations = changed.SelectMany(file => file.Declarations).ToHashSet();
        var types = declarations.Select(each => each.Type).ToHashSet();
        // A constructor holds the initialisers of all parts of its class.
        return from code in files.SelectMany(file => file.Declarations)
               where declarations.Contains(code) || (code.IsConstructor && types.Contains(code.Type))
               where CallsIn(code).Any()
               select code.Key;
    }

    /// <summary>Makes the members that have these keys call the build's method by reflection.</summary>
    public static async Task Rewrite(
        SourceFile file, IReadOnlySet<string> keys, RunningAssembly assembly, Rewrites rewrites)
    {
        foreach (var code in file.Declarations.Where(each => keys.Contains(each.Key) && assembly.IsView(each.Type)))
        {
            foreach (var call in CallsIn(code))
            {
                if ((await file.Model()).GetSymbolInfo(call).Symbol?.ContainingType.Name != Name)
                    continue;
                var list = call.ArgumentList;
                var head = TextSpan.FromBounds(call.SpanStart, list.OpenParenToken.Span.End);
                rewrites.Replace(file, head, StartOfCall(code.TypeName, hasServices: list.Arguments.Count > 1));
                rewrites.Replace(file, list.CloseParenToken.Span, " }, null)");
            }
        }
    }

    /// <summary>A view that never calls the loader has had the call put into its constructor.</summary>
    public static IEnumerable<CodeObstacle> Obstacles(ProjectDiff diff, RunningAssembly assembly) =>
        from code in diff.AddedOrEdited
        where !code.IsStatic && (code.IsConstructor || code.Initializer is not null)
        where assembly.IsView(code.Type)
        where !diff.Declarations.Any(each => each.Type == code.Type && CallsIn(each).Any())
        select code.Obstacle(ObstacleKind.XamlConstructor);

    private static IEnumerable<InvocationExpressionSyntax> CallsIn(Declaration code) =>
        code.IsType || !code.Mentions.Contains("Load") ? [] : code.Node.DescendantNodes()
            .OfType<InvocationExpressionSyntax>()
            .Where(call => call.Expression.GetLastToken().Text == "Load"
                && call.ArgumentList.Arguments is [.., { Expression: ThisExpressionSyntax }]);

    private static string StartOfCall(string view, bool hasServices)
    {
        const string Flags = "global::System.Reflection.BindingFlags";
        var services = hasServices ? "typeof(global::System.IServiceProvider), " : "";
        return $"typeof({view}).GetMethod(\"{RunningAssembly.XamlMethod}\", {Flags}.NonPublic | {Flags}.Static, null, "
            + $"new[] {{ {services}typeof({view}) }}, null)"
            + $".Invoke(null, {Flags}.DoNotWrapExceptions, null, new object[] {{ ";
    }
}
