namespace Xamine.Probe.AvaloniaUi;

internal static class TemplateParts
{
    /// <summary>The elements that the control's own template made, outermost first.</summary>
    public static IEnumerable<Control> Of(StyledElement owner)
    {
        if (owner is not TemplatedControl control)
            yield break;
        var pending = new Queue<Visual>(control.GetVisualChildren());
        while (pending.TryDequeue(out var next))
        {
            // A part's own template may lie between it and the parts that it holds.
            if (next is not Control part || (part.TemplatedParent is null && part is not Panel))
                continue;
            if (part.TemplatedParent == owner)
                yield return part;
            foreach (var child in part.GetVisualChildren())
                pending.Enqueue(child);
        }
    }
}
