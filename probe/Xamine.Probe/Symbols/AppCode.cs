using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using Xamine.Probe.Deltas;

namespace Xamine.Probe.Symbols;

/// <summary>Tells the app's own assemblies from those of packages, and gives their source lines.</summary>
internal sealed class AppCode : IDisposable
{
    private static readonly ConditionalWeakTable<Assembly, StrongBox<bool>> Verdicts = new();
    private readonly Dictionary<Assembly, AssemblyImage?> _files = [];

    public static IEnumerable<Assembly> Assemblies => AppDomain.CurrentDomain.GetAssemblies().Where(Has);

    public static bool Has(Assembly assembly) => Verdicts.GetValue(assembly, each => new(Classify(each))).Value;

    public static FrameSources SourcesOf(FrameSourcesCall call)
    {
        using var code = new AppCode();
        var loaded = AppDomain.CurrentDomain.GetAssemblies().ToLookup(each => each.GetName().Name);
        return new FrameSources
        {
            Sources = call.Frames.ConvertAll(frame => loaded[frame.Assembly].FirstOrDefault(Has) is { } own
                ? code.SourceOf(own, (int)frame.Token, (int)frame.IlOffset)
                : new FrameSource()),
        };
    }

    public AssemblyImage? FileOf(Assembly assembly) =>
        _files.TryGetValue(assembly, out var file) ? file : _files[assembly] = AssemblyImage.Open(assembly);

    public SourcePosition? PositionOf(Assembly assembly, int token, int ilOffset) =>
        UpdatedSymbols.PositionOf(assembly, FileOf(assembly), token, ilOffset);

    public void Dispose()
    {
        foreach (var file in _files.Values)
            file?.Dispose();
    }

    private FrameSource SourceOf(Assembly assembly, int token, int ilOffset) => new()
    {
        IsApp = true,
        Position = PositionOf(assembly, token, ilOffset),
        EntersLock = FileOf(assembly) is { } file && MemberUses.In(file, token)
            .Find(use => use.Offset >= ilOffset && use.Code.FlowControl == FlowControl.Call)
            .Names(typeof(Monitor), nameof(Monitor.Enter)),
    };

    /// <summary>
    /// An assembly is the app's if it shares the entry assembly's name prefix and key, has a PDB file, or names a
    /// source file that exists here.
    /// </summary>
    private static bool Classify(Assembly assembly)
    {
        var name = assembly.GetName();
        if (assembly.IsDynamic || Family(name) is "Xamine" or "System")
            return assembly == Assembly.GetEntryAssembly();
        if (Assembly.GetEntryAssembly()?.GetName() is { } entry && Family(entry) == Family(name)
            && (entry.GetPublicKeyToken() ?? []).SequenceEqual(name.GetPublicKeyToken() ?? []))
        {
            return true;
        }
        using var file = AssemblyImage.Open(assembly);
        return file?.Symbols is { } symbols && (file.HasSymbolFile
            || symbols.Documents.Take(1).Any(each => File.Exists(symbols.GetString(symbols.GetDocument(each).Name))));
    }

    private static string? Family(AssemblyName name) => name.Name?.Split('.')[0];
}
