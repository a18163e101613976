namespace Xamine.Probe.AvaloniaUi;

/// <summary>The controls that open and close.</summary>
internal static class Expansion
{
    /// <summary>Returns null for an element that has nothing to open.</summary>
    public static bool? IsExpanded(StyledElement element) => element switch
    {
        ComboBox box => box.IsDropDownOpen,
        CalendarDatePicker picker => picker.IsDropDownOpen,
        Expander expander => expander.IsExpanded,
        TreeViewItem { ItemCount: > 0 } item => item.IsExpanded,
        MenuItem { HasSubMenu: true } item => item.IsSubMenuOpen,
        Button { Flyout: { } flyout } button => flyout.IsOpen && flyout.Target == button,
        SplitButton { Flyout: { } flyout } button => flyout.IsOpen && flyout.Target == button,
        Control part when Grids.AccessTo(part) is { } grid => grid.IsExpanded(part),
        _ => null,
    };

    /// <summary>Changes the value as the control itself would, so that a binding on it survives.</summary>
    public static void Set(StyledElement element, bool expanded)
    {
        switch (element)
        {
            case ComboBox:
                element.SetCurrentValue(ComboBox.IsDropDownOpenProperty, expanded);
                break;
            case CalendarDatePicker:
                element.SetCurrentValue(CalendarDatePicker.IsDropDownOpenProperty, expanded);
                break;
            case Expander:
                element.SetCurrentValue(Expander.IsExpandedProperty, expanded);
                break;
            case TreeViewItem:
                element.SetCurrentValue(TreeViewItem.IsExpandedProperty, expanded);
                break;
            case MenuItem { Parent: Menu bar } when !expanded:
                bar.Close();
                break;
            case MenuItem:
                element.SetCurrentValue(MenuItem.IsSubMenuOpenProperty, expanded);
                break;
            case Control control when ((control as Button)?.Flyout ?? (control as SplitButton)?.Flyout) is { } flyout:
                if (expanded)
                    flyout.ShowAt(control);
                else
                    flyout.Hide();
                break;
            case Control part when Grids.AccessTo(part) is { } grid && grid.IsExpanded(part) is not null:
                grid.SetExpanded(part, expanded);
                break;
            case Control other when CustomControls.SetExpanded(other, expanded):
                break;
            default:
                throw new ProbeException(ErrorCode.UnsupportedAction, "it has nothing to open or close");
        }
    }
}
