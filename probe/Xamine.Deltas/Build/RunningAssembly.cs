using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Text;

namespace Xamine.Deltas.Build;

/// <summary>The assembly that the app runs, which tools may have rewritten after the compiler.</summary>
internal sealed class RunningAssembly
{
    public const string XamlMethod = "!XamlIlPopulateTrampoline";
    private readonly HashSet<(string Type, string Member)> _unspeakableMembers = [];

    /// <summary>Copies the assembly and its symbols into <paramref name="folder"/>.</summary>
    public RunningAssembly(string original, string folder)
    {
        var bytes = File.ReadAllBytes(original);
        using var image = new PEReader(new MemoryStream(bytes));
        ReadMetadata(image.GetMetadataReader());
        Directory.CreateDirectory(folder);
        Path = System.IO.Path.Combine(folder, System.IO.Path.GetFileName(original));

        static Stream? Open(string file) => File.Exists(file) ? File.OpenRead(file) : null;
        if (image.TryOpenAssociatedPortablePdb(original, Open, out var provider, out var symbolsFile))
        {
            using var owner = provider!;
            var symbols = owner.GetMetadataReader();
            Sources = [.. symbols.Documents.Select(each => symbols.GetString(symbols.GetDocument(each).Name))];
            if (symbolsFile is not null)
            {
                var copy = System.IO.Path.Combine(folder, System.IO.Path.GetFileName(symbolsFile));
                File.Copy(symbolsFile, copy, overwrite: true);
                HideSymbolsFolder(image, bytes);
            }
        }
        File.WriteAllBytes(Path, bytes);
    }

    public string Path { get; }

    /// <summary>The files that the symbols name. It is null if there are no portable symbols.</summary>
    public HashSet<string>? Sources { get; }

    public Guid ModuleId { get; private set; }

    public bool IsWoven { get; private set; }

    public bool IsView(string type) => _unspeakableMembers.Contains((type, XamlMethod));

    /// <summary>Whether objects keep this parameter of their primary constructor.</summary>
    public bool KeepsParameter(string type, string name) => _unspeakableMembers.Contains((type, $"<{name}>P"));

    /// <summary>Roslyn first looks where the symbols were built, and a later build may have replaced those.</summary>
    private static void HideSymbolsFolder(PEReader image, byte[] bytes)
    {
        const int PathOffset = 24;
        var entry = image.ReadDebugDirectory().First(each => each.Type == DebugDirectoryEntryType.CodeView);
        var path = image.ReadCodeViewDebugDirectoryData(entry).Path;
        var folder = path[..Math.Max(0, path.LastIndexOfAny(['/', '\\']))];
        bytes.AsSpan(entry.DataPointer + PathOffset, Encoding.UTF8.GetByteCount(folder)).Fill((byte)'_');
    }

    private static string NameOf(MetadataReader reader, TypeDefinition type) =>
        (type.IsNested ? NameOf(reader, reader.GetTypeDefinition(type.GetDeclaringType())) + "+"
            : type.Namespace.IsNil ? ""
            : reader.GetString(type.Namespace) + ".")
        + reader.GetString(type.Name);

    private void ReadMetadata(MetadataReader reader)
    {
        ModuleId = reader.GetGuid(reader.GetModuleDefinition().Mvid);
        foreach (var type in reader.TypeDefinitions.Select(reader.GetTypeDefinition))
        {
            IsWoven |= reader.GetString(type.Name).EndsWith("ProcessedByFody", StringComparison.Ordinal);
            var names = type.GetMethods().Select(each => reader.GetMethodDefinition(each).Name)
                .Concat(type.GetFields().Select(each => reader.GetFieldDefinition(each).Name))
                .Select(reader.GetString)
                .Where(name => name is XamlMethod or ['<', .., '>', 'P']);
            _unspeakableMembers.UnionWith(names.Select(name => (NameOf(reader, type), name)));
        }
    }
}
