namespace Xamine.Probe.Adapters;

public static class NodeExtensions
{
    public static void Set(this Node node, State state, bool on = true)
    {
        if (on)
            node.States |= 1u << (int)state;
    }

    public static void Clear(this Node node, State state) => node.States &= ~(1u << (int)state);

    public static NodeExtras Extras(this Node node) => node.More ??= new NodeExtras();
}
