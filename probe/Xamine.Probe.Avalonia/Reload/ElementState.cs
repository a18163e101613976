using Avalonia.Diagnostics;
using Avalonia.Input;
using Xamine.Probe.Reload;

namespace Xamine.Probe.AvaloniaUi.Reload;

internal sealed class ElementState : IElementState<StyledElement>
{
    public StyledElement? Focused => RawInput.Focused;

    public Action<StyledElement> SaveFocus(StyledElement element)
    {
        var method = element.Classes.Contains(":focus-visible") ? NavigationMethod.Tab : NavigationMethod.Unspecified;
        return successor => (successor as InputElement)?.Focus(method);
    }

    public Action<StyledElement>? SaveInput(StyledElement element)
    {
        AvaloniaProperty? property = element switch
        {
            TextBox => TextBox.TextProperty,
            ToggleButton => ToggleButton.IsCheckedProperty,
            Expander => Expander.IsExpandedProperty,
            TreeViewItem => TreeViewItem.IsExpandedProperty,
            SelectingItemsControl => SelectingItemsControl.SelectedIndexProperty,
            Slider => RangeBase.ValueProperty,
            NumericUpDown => NumericUpDown.ValueProperty,
            DatePicker => DatePicker.SelectedDateProperty,
            CalendarDatePicker => CalendarDatePicker.SelectedDateProperty,
            _ => null,
        };
        // Input overlays the value that the markup has given, which the edit may have changed.
        if (property is null || !(property.IsDirect || element.GetDiagnostic(property).IsOverriddenCurrentValue
            || element is TreeViewItem))
        {
            return null;
        }
        var value = element.GetValue(property);
        return successor =>
        {
            var isBound = Internals.Bindings(successor).Exists(binding => binding.TargetProperty == property);
            if (!isBound && value is not -1 && !Equals(successor.GetValue(property), value))
                successor.SetCurrentValue(property, value);
        };
    }

    public Action<StyledElement>? SavePosition(StyledElement element) => element switch
    {
        ScrollViewer { Offset: var offset } when offset != default => successor =>
            successor.SetCurrentValue(ScrollViewer.OffsetProperty, offset),
        TextBox { CaretIndex: var caret, SelectionStart: var start, SelectionEnd: var end }
            when caret + start + end > 0 => successor => RestoreCaret((TextBox)successor, caret, start, end),
        _ => null,
    };

    public string? CaptionOf(StyledElement element) => element switch
    {
        TextBlock block => block.Text,
        HeaderedItemsControl item => item.Header as string,
        ContentControl control => control.Content as string,
        _ => null,
    };

    public bool IsView(StyledElement element) => element is UserControl && !Roles.IsFrameworkType(element.GetType());

    private static void RestoreCaret(TextBox box, int caret, int start, int end)
    {
        if ((box.CaretIndex, box.SelectionStart, box.SelectionEnd) == (caret, start, end))
            return;
        box.SetCurrentValue(TextBox.CaretIndexProperty, caret);
        box.SetCurrentValue(TextBox.SelectionStartProperty, start);
        box.SetCurrentValue(TextBox.SelectionEndProperty, end);
    }
}
