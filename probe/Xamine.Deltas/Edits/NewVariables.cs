using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Xamine.Deltas.Build;

namespace Xamine.Deltas.Edits;

/// <summary>
/// Decides what becomes of the new fields and properties of classes whose constructors have run. The runtime leaves
/// them empty.
/// </summary>
internal sealed class NewVariables(ProjectDiff diff, RunningAssembly assembly, CompileReply reply)
{
    /// <summary>The MVVM Toolkit's classes of event arguments, which are safe to initialise again.</summary>
    private const string ToolkitArguments = "__KnownINotifyProperty";

    /// <summary>The keys of the members that get their values from <see cref="LateInitializers"/>.</summary>
    public List<string> LateKeys { get; } = [];

    public List<StaticInitializer> Initializers { get; } = [];

    public async Task Examine()
    {
        foreach (var variable in diff.AddedToOldTypes.Where(each => each.IsVariable))
        {
            if (variable.TypeName.StartsWith(ToolkitArguments, StringComparison.Ordinal))
                RunAfterUpdate(variable.Type, ".cctor");
            else
                await Examine(variable);
        }
        reply.Obstacles.AddRange(
            from edit in diff.Edited
            where edit.After.IsVariable && edit.Before.Initializer is null
            where edit.After.Initializer is not (null or LiteralExpressionSyntax { Token.Value: not string })
            select edit.After.Obstacle(ObstacleKind.InitializerAdded));
    }

    private async Task Examine(Declaration variable)
    {
        var model = await diff.FileOf(variable).Model();
        var assigners = await SetUpCodeThatAssigns(variable);
        var value = LateInitializers.ValueOf(variable, diff.FileOf(variable));
        var isAssignedOtherwise = assigners.Any(code =>
            SetUpCode.KindOf(code) is not null && (value is null || !code.Node.Contains(value)));
        if (isAssignedOtherwise
            || (value is not null && !CanRunLater(variable, value, model))
            || (value is null && assigners.Count > 0 && MustNotBeEmpty(variable, model)))
        {
            reply.Obstacles.Add(variable.Obstacle(ObstacleKind.NewMemberNeedsValue));
            return;
        }
        if (assigners.Any(code => SetUpCode.KindOf(code) is null))
            reply.PastCode.Add(new PastCode { Kind = PastCodeKind.Assignment, Name = variable.FullName });
        if (value is null)
            return;
        LateKeys.Add(variable.Key);
        if (LateInitializers.IsEager(variable))
            RunAfterUpdate(variable.Type, LateInitializers.MethodOf(variable));
    }

    private void RunAfterUpdate(string type, string method)
    {
        if (!Initializers.Exists(each => each.TypeName == type && each.Method == method))
            Initializers.Add(new StaticInitializer { TypeName = type, Method = method });
    }

    /// <summary>A member's own accessors, and those generated for it, only pass a value on.</summary>
    private async Task<List<Declaration>> SetUpCodeThatAssigns(Declaration variable)
    {
        var found = new List<Declaration>();
        foreach (var code in diff.AddedOrEdited.Where(each => each.Mentions.Contains(variable.Name)))
        {
            var names = code.Names.Where(name => name.Identifier.ValueText == variable.Name)
                .Where(SetUpCode.IsAssigned);
            if (!names.Any() || AreOneMember(code, variable) || !diff.Existed(code.Type)
                || !SetUpCode.ReachedIn(diff.Declarations.Where(each => each.Type == code.Type)).Contains(code))
            {
                continue;
            }
            var model = await diff.FileOf(code).Model();
            if (names.Any(name => model.GetSymbolInfo(name).Symbol?.ContainingType?.Name == variable.TypeName))
                found.Add(code);
        }
        return found;
    }

    private static bool AreOneMember(Declaration one, Declaration other) =>
        one.IsVariable && one.Type == other.Type
        && string.Equals(one.Name.Split('_')[^1], other.Name.Split('_')[^1], StringComparison.OrdinalIgnoreCase);

    private bool MustNotBeEmpty(Declaration variable, SemanticModel model)
    {
        var symbol = model.GetDeclaredSymbol(variable.Node);
        var type = (symbol as IFieldSymbol)?.Type ?? (symbol as IPropertySymbol)?.Type;
        return type is not ({ IsValueType: true } or { NullableAnnotation: NullableAnnotation.Annotated })
            && !diff.Added.Exists(each => AreOneMember(each, variable) && each.Initializer is not null);
    }

    /// <summary>A record would compare the flag that tells old objects from new ones.</summary>
    private bool CanRunLater(Declaration variable, ExpressionSyntax value, SemanticModel model)
    {
        bool IsGone(SimpleNameSyntax name) =>
            model.GetSymbolInfo(name).Symbol is { } symbol and (IParameterSymbol or ILocalSymbol
                or IMethodSymbol { MethodKind: MethodKind.LocalFunction })
            && !symbol.Locations.Any(place => value.Span.Contains(place.SourceSpan))
            && !(variable.Initializer is not null && assembly.KeepsParameter(variable.Type, symbol.Name));
        return variable.Member is not EventFieldDeclarationSyntax
            && (variable.IsStatic || variable.Member.Parent is ClassDeclarationSyntax)
            && !value.DescendantNodesAndSelf().OfType<SimpleNameSyntax>().Any(IsGone);
    }
}
