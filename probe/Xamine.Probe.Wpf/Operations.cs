using System.Windows.Automation.Peers;
using System.Windows.Automation.Provider;
using System.Windows.Documents;
using System.Windows.Input;
using Xamine.Probe.Elements;
using Xamine.Probe.Input;

namespace Xamine.Probe.Wpf;

/// <summary>The steps that act on one control, with no pointer or key.</summary>
internal sealed class Operations(IElementTree<DependencyObject> tree)
{
    public static DependencyObject ClickPart(DependencyObject element) => element switch
    {
        TreeViewItem => TemplateParts.Of(element).OfType<ContentPresenter>().FirstOrDefault() ?? element,
        Expander => TemplateParts.Of(element).OfType<ToggleButton>().FirstOrDefault() ?? element,
        DataGridRow row => Grids.CellToClick(row) ?? element,
        _ => element,
    };

    public static int SelectionLength(DependencyObject element) =>
        (element as TextBox)?.SelectionLength ?? CustomControls.EditorOf(element)?.SelectionLength(element) ?? 0;

    public void Perform(DependencyObject element, IStep request)
    {
        switch (request)
        {
            case OperateStep operate:
                Operate(element, operate);
                break;
            case ScrollToStep scroll:
                Scrolling.ScrollTo(element, scroll.Offset);
                break;
            case RevealItemStep item when element is ItemsControl list:
                Scrolling.RevealItem(list, (int)item.Index);
                break;
            case SetNumberStep number when element is RangeBase range:
                SetNumber(range, number);
                break;
            case SetDateStep date when element is DatePicker or Calendar:
                SetDate(element, ValueText.ParseDate(date.Text));
                break;
            default:
                throw Refusal("it does not support this action");
        }
    }

    private static ProbeException Refusal(string why) => new(ErrorCode.UnsupportedAction, why);

    private static void SetNumber(RangeBase range, SetNumberStep step)
    {
        var snapping = range is Slider { IsSnapToTickEnabled: true } slider ? slider : null;
        var value = ValueLimits.Number(
            step, range.Minimum, range.Maximum, snapping?.TickFrequency ?? 0, [.. snapping?.Ticks ?? []]);
        range.SetCurrentValue(RangeBase.ValueProperty, value);
    }

    private static void SetDate(DependencyObject picker, DateTime? date)
    {
        if (picker is DatePicker box)
            ValueLimits.CheckDate(date, box.DisplayDateStart, box.DisplayDateEnd, box.BlackoutDates.Contains);
        else if (picker is Calendar month)
            ValueLimits.CheckDate(date, month.DisplayDateStart, month.DisplayDateEnd, month.BlackoutDates.Contains);
        var property = picker is DatePicker ? DatePicker.SelectedDateProperty : Calendar.SelectedDateProperty;
        picker.SetCurrentValue(property, date);
    }

    private void Operate(DependencyObject element, OperateStep step)
    {
        switch (step.Operation)
        {
            case Operation.Reveal:
                (element as FrameworkElement)?.BringIntoView();
                (element as FrameworkContentElement)?.BringIntoView();
                break;
            case Operation.Focus:
                Focus(element as IInputElement ?? throw Refusal("it takes no input"));
                break;
            case Operation.SelectAll:
                (element as TextBoxBase)?.SelectAll();
                (element as PasswordBox)?.SelectAll();
                CustomControls.EditorOf(element)?.SelectAll(element);
                break;
            case Operation.RevealColumn:
                Grids.RevealColumn(element, (int)step.Index);
                break;
            case Operation.SetValue:
                var field = CustomControls.Provider<IValueProvider>(element, PeerPatterns.Value);
                (field ?? throw Refusal("it takes no value")).SetValue(step.Text);
                break;
            case Operation.Commit:
                Commit(element);
                break;
            case Operation.Invoke:
                Invoke(element);
                break;
            default:
                Expansion.Set(element, step.Operation == Operation.Expand);
                break;
        }
    }

    private static bool HasFocus(IInputElement element) =>
        element.IsKeyboardFocused
        || (element.IsKeyboardFocusWithin && CustomControls.EditorOf((DependencyObject)element) is not null);

    private static void Focus(IInputElement element)
    {
        if (HasFocus(element))
            return;
        var editor = CustomControls.EditorOf((DependencyObject)element);
        // An editor takes its keys in a part of its own, and need not pass the focus on to it.
        if (!element.Focus() && !element.IsKeyboardFocusWithin
            && (editor is null || !((UIElement)element).MoveFocus(new(FocusNavigationDirection.First))))
        {
            throw Refusal("it did not take the keyboard focus");
        }
        editor?.MoveCaretToEnd(element);
        if (element is TextBox box)
            box.CaretIndex = box.Text.Length;
        else if (element is PasswordBox)
            EditingCommands.MoveToDocumentEnd.Execute(null, element);
    }

    private void Commit(DependencyObject element)
    {
        if (tree.SelfAndAncestors(element).OfType<DataGrid>().FirstOrDefault() is { } grid
            && !grid.CommitEdit(DataGridEditingUnit.Row, exitEditingMode: true))
        {
            throw Refusal("the grid did not accept the value, and the cell is still being edited");
        }
        if (element is not IInputElement field || !HasFocus(field))
            return;
        // Bindings commit on the loss of logical focus, which outlasts the keyboard's.
        FocusManager.SetFocusedElement(FocusManager.GetFocusScope(element), null);
        Keyboard.ClearFocus();
        if (Keyboard.FocusedElement is null)
            Focus(field);
    }

    private static void Invoke(DependencyObject element)
    {
        var peer = element is UIElement visual ? UIElementAutomationPeer.CreatePeerForElement(visual) : null;
        if (element is Hyperlink link)
            link.DoClick();
        else if (element is ListBoxItem or TabItem or DataGridRow)
            element.SetCurrentValue(Selector.IsSelectedProperty, true);
        else if (element is TreeViewItem)
            element.SetCurrentValue(TreeViewItem.IsSelectedProperty, true);
        else if (peer?.GetPattern(PatternInterface.Invoke) is IInvokeProvider invoke)
            invoke.Invoke();
        else if (peer?.GetPattern(PatternInterface.SelectionItem) is ISelectionItemProvider selection)
            selection.Select();
        else if (peer?.GetPattern(PatternInterface.Toggle) is IToggleProvider toggle)
            toggle.Toggle();
        else
            throw Refusal("it has no default action");
    }
}
