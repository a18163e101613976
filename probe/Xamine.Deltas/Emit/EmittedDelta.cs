using System.Collections;
using System.Collections.Immutable;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Security.Cryptography;

namespace Xamine.Deltas.Emit;

internal sealed class EmittedDelta(object update)
{
    private readonly ImmutableArray<byte> _metadata = Members.Get<ImmutableArray<byte>>(update, "MetadataDelta");
    private readonly ImmutableArray<byte> _code = Members.Get<ImmutableArray<byte>>(update, "ILDelta");
    private readonly ImmutableArray<byte> _symbols = Members.Get<ImmutableArray<byte>>(update, "PdbDelta");

    public Guid ModuleId { get; } = Members.Get<Guid>(update, "ModuleId");

    public ImmutableArray<int> UpdatedTypes { get; } = Members.Get<ImmutableArray<int>>(update, "UpdatedTypes");

    public static List<EmittedDelta> ReadAll(IEnumerable updates) =>
        [.. updates.Cast<object>().Select(each => new EmittedDelta(each))];

    public static string Digest(IEnumerable<EmittedDelta> deltas)
    {
        using var hash = IncrementalHash.CreateHash(HashAlgorithmName.SHA256);
        foreach (var delta in deltas.OrderBy(each => each.ModuleId))
        {
            hash.AppendData(delta.MetadataWithoutRandomIds());
            hash.AppendData(delta._code.AsSpan());
        }
        return Convert.ToHexString(hash.GetHashAndReset());
    }

    /// <summary>Whether a string in the delta's code contains this text.</summary>
    public bool HasText(string text) => _metadata.AsSpan().IndexOf(System.Text.Encoding.Unicode.GetBytes(text)) >= 0;

    public void Save(string stem)
    {
        File.WriteAllBytes(stem + ".meta", [.. _metadata]);
        File.WriteAllBytes(stem + ".il", [.. _code]);
        File.WriteAllBytes(stem + ".pdb", [.. _symbols]);
    }

    /// <summary>The heap of GUIDs holds the ids of this delta and the one before, which the runtime ignores.</summary>
    private byte[] MetadataWithoutRandomIds()
    {
        using var provider = MetadataReaderProvider.FromMetadataImage(_metadata);
        var reader = provider.GetMetadataReader();
        byte[] bytes = [.. _metadata];
        Array.Clear(bytes, reader.GetHeapMetadataOffset(HeapIndex.Guid), reader.GetHeapSize(HeapIndex.Guid));
        return bytes;
    }
}
