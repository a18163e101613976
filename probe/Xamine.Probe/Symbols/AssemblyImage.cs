using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;

namespace Xamine.Probe.Symbols;

/// <summary>The file of a loaded assembly, with its portable symbols. Reading it loads no type into the app.</summary>
internal sealed class AssemblyImage : IDisposable
{
    private readonly MetadataReaderProvider? _symbols;

    private AssemblyImage(Assembly assembly, PEReader image)
    {
        (Assembly, Image) = (assembly, image);
        image.TryOpenAssociatedPortablePdb(assembly.Location, OpenIfPresent, out _symbols, out var path);
        HasSymbolFile = path is not null;
    }

    public Assembly Assembly { get; }

    public PEReader Image { get; }

    public MetadataReader? Symbols => _symbols?.GetMetadataReader();

    /// <summary>Whether its symbols are in a file of their own.</summary>
    public bool HasSymbolFile { get; }

    /// <summary>Returns null if the assembly has no file, or a later build has replaced it.</summary>
    public static AssemblyImage? Open(Assembly assembly)
    {
        PEReader? image = null;
        try
        {
            if (assembly.IsDynamic || OpenIfPresent(assembly.Location) is not { } file)
                return null;
            image = new PEReader(file);
            var metadata = image.GetMetadataReader();
            if (metadata.GetGuid(metadata.GetModuleDefinition().Mvid) == assembly.ManifestModule.ModuleVersionId)
                return new AssemblyImage(assembly, image);
        }
        catch (Exception exception) when (Hosting.HeldFiles.IsRefusal(exception)
            || exception is BadImageFormatException or InvalidOperationException)
        {
            // A damaged file costs only the lines of its code.
        }
        image?.Dispose();
        return null;
    }

    /// <param name="row">The method's row in these symbols.</param>
    public static SourcePosition? PositionIn(MetadataReader symbols, int row, int ilOffset)
    {
        if (row <= 0 || row > symbols.MethodDebugInformation.Count)
            return null;
        var handle = System.Reflection.Metadata.Ecma335.MetadataTokens.MethodDebugInformationHandle(row);
        var points = symbols.GetMethodDebugInformation(handle).GetSequencePoints()
            .Where(each => !each.IsHidden).ToList();
        if (points.Count == 0)
            return null;
        var point = points.LastOrDefault(each => each.Offset <= ilOffset, points[0]);
        return new SourcePosition
        {
            File = symbols.GetString(symbols.GetDocument(point.Document).Name),
            Line = (uint)point.StartLine,
            Column = (uint)point.StartColumn,
        };
    }

    public void Dispose()
    {
        _symbols?.Dispose();
        Image.Dispose();
    }

    private static FileStream? OpenIfPresent(string path) => File.Exists(path)
        ? new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete)
        : null;
}
