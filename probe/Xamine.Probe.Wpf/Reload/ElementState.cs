using System.Windows.Data;
using System.Windows.Input;
using Xamine.Probe.Reload;

namespace Xamine.Probe.Wpf.Reload;

internal sealed class ElementState : IElementState<DependencyObject>
{
    public DependencyObject? Focused => Keyboard.FocusedElement as DependencyObject;

    public Action<DependencyObject> SaveFocus(DependencyObject element) =>
        successor => (successor as IInputElement)?.Focus();

    public Action<DependencyObject>? SaveInput(DependencyObject element)
    {
        if (element is PasswordBox box)
        {
            var password = box.Password;
            return successor => ((PasswordBox)successor).Password = password;
        }
        var property = element switch
        {
            TextBox => TextBox.TextProperty,
            ToggleButton => ToggleButton.IsCheckedProperty,
            Expander => Expander.IsExpandedProperty,
            TreeViewItem => TreeViewItem.IsExpandedProperty,
            Selector => Selector.SelectedIndexProperty,
            Slider => RangeBase.ValueProperty,
            DatePicker => DatePicker.SelectedDateProperty,
            _ => null,
        };
        // What a template has set is not a local value, and the edit may have changed it.
        if (property is null || DependencyPropertyHelper.GetValueSource(element, property)
            is not ({ IsCurrent: true } or { BaseValueSource: BaseValueSource.Local }))
        {
            return null;
        }
        var value = element.GetValue(property);
        return successor =>
        {
            if (!BindingOperations.IsDataBound(successor, property) && !Equals(successor.GetValue(property), value))
                successor.SetCurrentValue(property, value);
        };
    }

    public Action<DependencyObject>? SavePosition(DependencyObject element) => element switch
    {
        ScrollViewer { HorizontalOffset: var x, VerticalOffset: var y } when x + y > 0 =>
            successor => RestoreOffset((ScrollViewer)successor, x, y),
        TextBox { SelectionStart: var start, SelectionLength: var length } when start + length > 0 =>
            successor => RestoreCaret((TextBox)successor, start, length),
        _ => null,
    };

    public string? CaptionOf(DependencyObject element) => element switch
    {
        TextBlock block => block.Text,
        HeaderedItemsControl item => item.Header as string,
        ContentControl control => control.Content as string,
        _ => null,
    };

    public bool IsView(DependencyObject element) => element is UserControl && !Roles.IsFrameworkType(element.GetType());

    private static void RestoreOffset(ScrollViewer viewer, double x, double y)
    {
        if ((viewer.HorizontalOffset, viewer.VerticalOffset) == (x, y))
            return;
        viewer.ScrollToHorizontalOffset(x);
        viewer.ScrollToVerticalOffset(y);
    }

    private static void RestoreCaret(TextBox box, int start, int length)
    {
        if ((box.SelectionStart, box.SelectionLength) != (start, length))
            box.Select(start, length);
    }
}
