using System.Text;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Elements;

/// <summary>Writes nodes in the binary form that crates/protocol/src/packed_nodes.rs describes and reads.</summary>
internal static class PackedNodes
{
    private const int FixedBytes = 29;
    private const uint NoText = uint.MaxValue;

    // A larger array would go on the app's large object heap, and bring a full collection nearer.
    private const int NodesInAPart = 1500;

    /// <summary>Leaves the tree as it is, since the probe may keep it for a comparison.</summary>
    public static Reply ReplyOf(TreeReply tree, bool isPacked)
    {
        if (!isPacked)
            return new Reply(tree);
        var rest = new TreeReply
        {
            Types = tree.Types,
            Looks = tree.Looks,
            Children = tree.Children,
            BusyThreads = tree.BusyThreads,
        };
        var parts = new List<byte[]>();
        for (var start = 0; start < tree.Nodes.Count; start += NodesInAPart)
            parts.Add(Pack(tree.Nodes, start, Math.Min(tree.Nodes.Count, start + NodesInAPart), rest.PackedExtras));
        return new Reply(rest, parts);
    }

    private static byte[] Pack(List<Node> nodes, int start, int end, List<NodeExtras> extras)
    {
        var length = 0;
        for (var index = start; index < end; index++)
            length += FixedBytes + ByteCount(nodes[index].Name) + ByteCount(nodes[index].Text);
        var bytes = new byte[length];
        var at = 0;
        for (var index = start; index < end; index++)
        {
            var node = nodes[index];
            at = Put(bytes, at, node.Id);
            at = Put(bytes, at, node.Depth);
            at = Put(bytes, at, node.TypeIndex);
            at = Put(bytes, at, node.States);
            at = Put(bytes, at, node.TemplateOwnerLevels);
            at = Put(bytes, at, node.Name);
            at = Put(bytes, at, node.Text);
            bytes[at++] = node.More is null ? (byte)0 : (byte)1;
            if (node.More is { } more)
                extras.Add(more);
        }
        return bytes;
    }

    private static int ByteCount(string? text) => text is null ? 0 : Encoding.UTF8.GetByteCount(text);

    private static int Put(byte[] bytes, int at, uint number)
    {
        bytes[at + 3] = (byte)(number >> 24);
        bytes[at + 2] = (byte)(number >> 16);
        bytes[at + 1] = (byte)(number >> 8);
        bytes[at] = (byte)number;
        return at + 4;
    }

    private static int Put(byte[] bytes, int at, string? text)
    {
        if (text is null)
            return Put(bytes, at, NoText);
        var length = Encoding.UTF8.GetBytes(text, 0, text.Length, bytes, at + 4);
        return Put(bytes, at, (uint)length) + length;
    }
}
