using Xamine.Probe.Json;

namespace Xamine.Probe.Observation;

/// <summary>Describes one list of nodes by the parts that it shares with an earlier one.</summary>
internal static class NodeDiff
{
    private const int MaxMoved = 500;

    public static TreeDelta Between(Snapshot before, Snapshot after)
    {
        var old = before.Tree.Nodes;
        var now = after.Tree.Nodes;
        var delta = new TreeDelta { Types = after.Tree.Types, BusyThreads = after.Tree.BusyThreads };
        var indexes = new Lazy<Dictionary<uint, int>>(() => IndexesById(old));
        NodeRun? run = null;
        var next = 0;
        for (var position = 0; position < now.Count; position++)
        {
            var node = now[position];
            var index = next;
            var isKnown = (next < old.Count && old[next].Id == node.Id)
                || indexes.Value.TryGetValue(node.Id, out index);
            if (isKnown)
            {
                next = index + 1;
                if (before.Placements[index] != after.Placements[position] && delta.Moved.Count < MaxMoved)
                    delta.Moved.Add(node.Id);
            }
            var isSame = isKnown && AreSame(old[index], node);
            if (run is null || (isSame && (run.Nodes.Count > 0 || run.Start + run.Count != index)))
                delta.Runs.Add(run = new NodeRun { Start = isSame ? (uint)index : 0 });
            if (isSame)
                run.Count++;
            else
                run.Nodes.Add(node);
        }
        return delta;
    }

    private static Dictionary<uint, int> IndexesById(List<Node> nodes)
    {
        var indexes = new Dictionary<uint, int>(nodes.Count);
        for (var index = 0; index < nodes.Count; index++)
            indexes[nodes[index].Id] = index;
        return indexes;
    }

    private static bool AreSame(Node one, Node other) =>
        one.Depth == other.Depth
        && one.TypeIndex == other.TypeIndex
        && one.States == other.States
        && one.TemplateOwnerLevels == other.TemplateOwnerLevels
        && one.Name == other.Name
        && one.Text == other.Text
        && (one.More is null ? other.More is null : other.More is not null && AreSame(one.More, other.More));

    // Comparing the JSON covers every field, including those that are added later.
    private static bool AreSame(NodeExtras one, NodeExtras other)
    {
        var first = JsonWriter.Encode(one);
        var second = JsonWriter.Encode(other);
        return first.Length == second.Length
            && Bytes.AreSame(first.Buffer, second.Buffer, 0, first.Length);
    }
}
