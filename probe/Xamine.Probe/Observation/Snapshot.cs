namespace Xamine.Probe.Observation;

/// <summary>One walk of the visible elements, with a hash of each one's placement.</summary>
internal sealed class Snapshot(TreeReply tree, List<int> placements, List<Type> types)
{
    public TreeReply Tree { get; } = tree;

    public List<int> Placements { get; } = placements;

    public List<Type> Types { get; } = types;
}
