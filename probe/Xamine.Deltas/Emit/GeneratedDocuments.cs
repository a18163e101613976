using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Text;

namespace Xamine.Deltas.Emit;

internal static class GeneratedDocuments
{
    private const string Method = "WithFrozenSourceGeneratedDocuments";

    /// <summary>Puts other texts in the place of what generators wrote. Roslyn has this for its editors.</summary>
    public static Solution Replace(Solution solution, List<(Document Document, SourceText Text)> texts)
    {
        if (typeof(Solution).GetMethod(Method, Members.Any)?.GetParameters() is not [var parameter])
            throw new MissingMemberException(nameof(Solution), Method);
        var entry = parameter.ParameterType.GenericTypeArguments[0];
        var entries = Array.CreateInstance(entry, texts.Count);
        for (var index = 0; index < texts.Count; index++)
        {
            var identity = Members.Get<object>(texts[index].Document, "Identity");
            entries.SetValue(Activator.CreateInstance(entry, identity, DateTime.Now, texts[index].Text), index);
        }
        var create = typeof(ImmutableArray).GetMethod(
            nameof(ImmutableArray.Create), [Type.MakeGenericMethodParameter(0).MakeArrayType()]);
        return (Solution)Members.Call(solution, Method, create!.MakeGenericMethod(entry).Invoke(null, [entries])!)!;
    }
}
