#if NET
using System.Diagnostics;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using Xamine.Probe.Symbols;

namespace Xamine.Probe.Deltas;

/// <summary>Reads a frame's position from the built symbols, and follows it through each update.</summary>
internal static class UpdatedSymbols
{
    /// <summary>Returns null before the first update, when the runtime's own line is right.</summary>
    public static SourcePosition? PositionOf(StackFrame frame)
    {
        if (AppliedDeltas.Updates.Count == 0 || frame.GetMethod() is not { DeclaringType.Assembly: var assembly } method
            || assembly.IsDynamic || !AppCode.Has(assembly))
        {
            return null;
        }
        using var built = AssemblyImage.Open(assembly);
        return PositionOf(assembly, built, method.MetadataToken, frame.GetILOffset());
    }

    public static SourcePosition? PositionOf(Assembly assembly, AssemblyImage? built, int token, int ilOffset)
    {
        var handle = MetadataTokens.MethodDefinitionHandle(token).ToDebugInformationHandle();
        var position = built?.Symbols is { } symbols
            ? AssemblyImage.PositionIn(symbols, MetadataTokens.GetRowNumber(handle), ilOffset)
            : null;
        foreach (var update in AppliedDeltas.Updates)
        {
            var delta = update.Deltas.Find(each => each.IsFor(assembly));
            if (delta is not null && InDelta(delta, handle, ilOffset) is { } edited)
                position = edited;
            else if (position is not null && update.Moves.Find(each => Covers(each, position)) is { } move)
                position.Line = position.Line - move.First + move.NewFirst;
        }
        return position;
    }

    private static bool Covers(MovedLines move, SourcePosition position) =>
        move.File == position.File && move.First <= position.Line && position.Line <= move.Last;

    /// <summary>The symbols of a delta have rows only for its own methods, which its map lists in order.</summary>
    private static SourcePosition? InDelta(Delta delta, MethodDebugInformationHandle method, int offset)
    {
        using var provider = MetadataReaderProvider.FromPortablePdbStream(new MemoryStream(delta.Symbols));
        var reader = provider.GetMetadataReader();
        var row = reader.GetEditAndContinueMapEntries().ToList().IndexOf(method) + 1;
        return AssemblyImage.PositionIn(reader, row, offset);
    }
}
#endif
