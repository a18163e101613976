using System.Reflection;
using System.Reflection.Metadata.Ecma335;

namespace Xamine.Probe.Symbols;

public static class MethodFiles
{
    /// <summary>Returns the source file that the method's symbols name, or null if it has none.</summary>
    public static string? Of(MethodInfo method)
    {
        using var image = AssemblyImage.Open(method.Module.Assembly);
        var row = MetadataTokens.GetRowNumber(MetadataTokens.MethodDefinitionHandle(method.MetadataToken));
        return image?.Symbols is { } symbols ? AssemblyImage.PositionIn(symbols, row, 0)?.File : null;
    }
}
