namespace Xamine.Probe.Adapters;

public static class NodeExtensions
{
    public static void Set(this Node node, State state, bool on = true)
    {
        if (on)
            node.States |= 1u << (int)state;
    }

    public static void Clear(this Node node, State state) => node.States &= ~(1u << (int)state);

    public static bool Is(this Node node, State state) => (node.States & (1u << (int)state)) != 0;

    public static void SetSelected(this Node node, bool isSelected)
    {
        node.Set(State.Selectable);
        node.Set(State.Selected, isSelected);
    }

    public static void SetChecked(this Node node, bool? isChecked)
    {
        node.Set(State.Checkable);
        node.Set(State.Checked, isChecked == true);
        node.Set(State.Mixed, isChecked is null);
    }

    public static void SetExpanded(this Node node, bool isExpanded)
    {
        node.Set(State.Expandable);
        node.Set(State.Expanded, isExpanded);
    }

    /// <summary>Each library has its own enum for the direction, and all use these two words.</summary>
    public static void SetSorted(this Node node, object? direction)
    {
        var word = (direction as Enum)?.ToString();
        node.Set(State.Ascending, word == "Ascending");
        node.Set(State.Descending, word == "Descending");
    }

    public static NodeExtras Extras(this Node node) => node.More ??= new NodeExtras();
}
