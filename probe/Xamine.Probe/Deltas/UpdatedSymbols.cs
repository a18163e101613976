#if NET
using System.Diagnostics;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

namespace Xamine.Probe.Deltas;

/// <summary>Reads a frame's position from the built symbols, and follows it through each update.</summary>
internal static class UpdatedSymbols
{
    public static SourcePosition? PositionOf(StackFrame frame)
    {
        var updates = AppliedDeltas.Updates;
        if (updates.Count == 0
            || frame.GetMethod() is not { DeclaringType.Assembly: { IsDynamic: false } assembly } method)
        {
            return null;
        }
        var handle = MetadataTokens.MethodDefinitionHandle(method.MetadataToken).ToDebugInformationHandle();
        var position = AsBuilt(assembly, handle, frame.GetILOffset());
        foreach (var update in updates)
        {
            var delta = update.Deltas.Find(each => each.IsFor(assembly));
            if (delta is not null && InDelta(delta, handle, frame.GetILOffset()) is { } edited)
                position = edited;
            else if (position is not null && update.Moves.Find(each => Covers(each, position)) is { } move)
                position.Line = position.Line - move.First + move.NewFirst;
        }
        return position;
    }

    private static bool Covers(MovedLines move, SourcePosition position) =>
        move.File == position.File && move.First <= position.Line && position.Line <= move.Last;

    private static SourcePosition? AsBuilt(Assembly assembly, MethodDebugInformationHandle method, int offset)
    {
        static Stream? Open(string file) => File.Exists(file) ? File.OpenRead(file) : null;
        try
        {
            using var image = new PEReader(File.OpenRead(assembly.Location));
            if (!image.TryOpenAssociatedPortablePdb(assembly.Location, Open, out var found, out _))
                return null;
            using var provider = found!;
            return Find(provider.GetMetadataReader(), MetadataTokens.GetRowNumber(method), offset);
        }
        catch (Exception exception) when (exception is IOException or ArgumentException or BadImageFormatException)
        {
            return null;
        }
    }

    /// <summary>The symbols of a delta have rows only for its own methods, which its map lists in order.</summary>
    private static SourcePosition? InDelta(Delta delta, MethodDebugInformationHandle method, int offset)
    {
        using var provider = MetadataReaderProvider.FromPortablePdbStream(new MemoryStream(delta.Symbols));
        var reader = provider.GetMetadataReader();
        return Find(reader, reader.GetEditAndContinueMapEntries().ToList().IndexOf(method) + 1, offset);
    }

    private static SourcePosition? Find(MetadataReader reader, int row, int offset)
    {
        if (row == 0 || row > reader.MethodDebugInformation.Count)
            return null;
        var points = reader.GetMethodDebugInformation(MetadataTokens.MethodDebugInformationHandle(row))
            .GetSequencePoints()
            .Where(each => !each.IsHidden && each.Offset <= offset);
        return points.ToList() is not [.., var point] ? null : new SourcePosition
        {
            File = reader.GetString(reader.GetDocument(point.Document).Name),
            Line = (uint)point.StartLine,
            Column = (uint)point.StartColumn,
        };
    }
}
#endif
