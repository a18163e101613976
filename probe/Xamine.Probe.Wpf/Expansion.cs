namespace Xamine.Probe.Wpf;

/// <summary>The controls that open and close.</summary>
internal static class Expansion
{
    /// <summary>Returns null for an element that has nothing to open.</summary>
    public static DependencyProperty? PropertyOf(DependencyObject element) => element switch
    {
        ComboBox => ComboBox.IsDropDownOpenProperty,
        DatePicker => DatePicker.IsDropDownOpenProperty,
        Expander => Expander.IsExpandedProperty,
        TreeViewItem { HasItems: true } => TreeViewItem.IsExpandedProperty,
        MenuItem { HasItems: true } => MenuItem.IsSubmenuOpenProperty,
        _ => null,
    };

    /// <summary>Changes the value as the control itself would, so that a binding on it survives.</summary>
    public static void Set(DependencyObject element, bool expanded)
    {
        if (PropertyOf(element) is null && CustomControls.SetExpanded(element, expanded))
            return;
        var property = PropertyOf(element)
            ?? throw new ProbeException(ErrorCode.UnsupportedAction, "it has nothing to open or close");
        element.SetCurrentValue(property, expanded);
        // A menu bar keeps the mouse, and so stays in the way, until it loses it.
        if (!expanded && element is MenuItem { Role: MenuItemRole.TopLevelHeader }
            && System.Windows.Input.Mouse.Captured is Menu bar)
        {
            bar.ReleaseMouseCapture();
        }
    }
}
