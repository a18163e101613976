namespace Xamine.Probe.Wpf;

internal static class TemplateParts
{
    /// <summary>The elements that the control's own template made, outermost first.</summary>
    public static IEnumerable<FrameworkElement> Of(DependencyObject owner)
    {
        var pending = new Queue<DependencyObject>(owner is Control ? Children(owner) : []);
        while (pending.Count > 0)
        {
            // A part's own template may lie between it and the parts that it holds.
            if (pending.Dequeue() is not FrameworkElement { TemplatedParent: Control } part)
                continue;
            if (part.TemplatedParent == owner)
                yield return part;
            foreach (var child in Children(part))
                pending.Enqueue(child);
        }
    }

    public static bool HasStockTemplate(DependencyObject owner) =>
        PropertyReader.BaseSourceOf(owner, Control.TemplateProperty) <= BaseValueSource.DefaultStyleTrigger;

    public static IEnumerable<DependencyObject> Children(DependencyObject visual) =>
        Enumerable.Range(0, visual is Visual ? VisualTreeHelper.GetChildrenCount(visual) : 0)
            .Select(index => VisualTreeHelper.GetChild(visual, index))
            .Where(child => child is not null);
}
