using Avalonia.Automation.Peers;
using Avalonia.Automation.Provider;
using Xamine.Probe.Elements;
using Xamine.Probe.Input;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>The steps that act on one control, with no pointer or key.</summary>
internal sealed class Operations(IElementTree<StyledElement> tree)
{
    public static StyledElement ClickPart(StyledElement element) => element switch
    {
        TreeViewItem item => item.HeaderPresenter ?? element,
        Expander => TemplateParts.Of(element).OfType<ToggleButton>().FirstOrDefault() ?? element,
        _ => element,
    };

    public static int SelectionLength(StyledElement element) =>
        element is TextBox box
            ? Math.Abs(box.SelectionEnd - box.SelectionStart)
            : CustomControls.EditorOf(element)?.SelectionLength(element) ?? 0;

    public void Perform(StyledElement element, IStep request)
    {
        switch (request)
        {
            case OperateStep operate when element is Control control:
                Operate(control, operate);
                break;
            case ScrollToStep scroll:
                Scrolling.ScrollTo(element, scroll.Offset.ToAvalonia());
                break;
            case RevealItemStep item when element is ItemsControl list:
                list.ScrollIntoView((int)item.Index);
                break;
            case RevealItemStep item when Grids.IsGrid(element):
                Grids.AccessTo(element)!.RevealItem(element, (int)item.Index);
                break;
            case SetNumberStep number when element is RangeBase range:
                SetNumber(range, number);
                break;
            case SetDateStep date:
                SetDate(element, date.Text);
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

    private static void SetDate(StyledElement picker, string text)
    {
        if (picker is TimePicker clock)
        {
            var time = ValueText.ParseTime(text);
            ValueLimits.CheckTime(time, clock.MinuteIncrement, clock.UseSeconds ? clock.SecondIncrement : 60);
            picker.SetCurrentValue(TimePicker.SelectedTimeProperty, time);
            return;
        }
        var date = ValueText.ParseDate(text);
        switch (picker)
        {
            case DatePicker wheels:
                var (first, last) =
                    (new DateTime(wheels.MinYear.Year, 1, 1), new DateTime(wheels.MaxYear.Year, 12, 31));
                ValueLimits.CheckDate(date, first, last, _ => false);
                picker.SetCurrentValue(DatePicker.SelectedDateProperty, (DateTimeOffset?)date);
                break;
            case CalendarDatePicker box:
                ValueLimits.CheckDate(
                    date, box.DisplayDateStart, box.DisplayDateEnd, day => box.BlackoutDates?.Contains(day) == true);
                picker.SetCurrentValue(CalendarDatePicker.SelectedDateProperty, date);
                break;
            case Calendar month:
                ValueLimits.CheckDate(date, month.DisplayDateStart, month.DisplayDateEnd, month.BlackoutDates.Contains);
                picker.SetCurrentValue(Calendar.SelectedDateProperty, date);
                break;
        }
    }

    private void Operate(Control control, OperateStep step)
    {
        switch (step.Operation)
        {
            case Operation.Reveal:
                control.BringIntoView();
                if (CellAround(control) is { } cell)
                    DataGrids.RevealCell(cell);
                break;
            case Operation.Focus:
                Focus(control);
                break;
            // A mask takes new text only at its start, and not over a selection.
            case Operation.SelectAll when control is MaskedTextBox masked:
                masked.SetCurrentValue(TextBox.TextProperty, "");
                masked.SetCurrentValue(TextBox.CaretIndexProperty, 0);
                break;
            case Operation.SelectAll when CustomControls.EditorOf(control) is { } editor:
                editor.SelectAll(control);
                break;
            case Operation.SelectAll:
                (control as TextBox ?? throw Refusal("it is not a text box")).SelectAll();
                break;
            case Operation.RevealColumn:
                Grids.RevealColumn(control, (int)step.Index);
                break;
            case Operation.SetValue:
                var field = CustomControls.Provider<IValueProvider>(control, PeerPatterns.Value);
                (field ?? throw Refusal("it takes no value")).SetValue(step.Text);
                break;
            case Operation.Commit:
                Commit(control);
                break;
            case Operation.Invoke:
                Invoke(control);
                break;
            default:
                Expansion.Set(control, step.Operation == Operation.Expand);
                break;
        }
    }

    private Control? CellAround(Control control) =>
        tree.SelfAndAncestors(control).OfType<Control>().FirstOrDefault(each => Roles.Of(each) == Role.Cell);

    private static bool HasFocus(Control control) =>
        control.IsFocused || (control.IsKeyboardFocusWithin && CustomControls.EditorOf(control) is not null);

    /// <summary>An editor takes its keys in a part of its own, and need not pass the focus on to it.</summary>
    private static bool FocusInnerPart(Control control) =>
        CustomControls.EditorOf(control) is not null
        && control.GetVisualDescendants().OfType<Control>().FirstOrDefault(part => part.Focusable)?.Focus() == true;

    private static void Focus(Control control)
    {
        if (HasFocus(control))
            return;
        if (!control.Focus() && !control.IsKeyboardFocusWithin && !FocusInnerPart(control))
            throw Refusal("it did not take the keyboard focus");
        PlaceCaret(control);
    }

    /// <summary>Some fields select all as they take the focus, and typing would then replace their text.</summary>
    private static void PlaceCaret(Control control)
    {
        CustomControls.EditorOf(control)?.MoveCaretToEnd(control);
        if (control is not TextBox box)
            return;
        var firstGap = box is MaskedTextBox masked ? box.Text?.IndexOf(masked.PromptChar) : null;
        box.SetCurrentValue(TextBox.CaretIndexProperty, firstGap >= 0 ? firstGap.Value : box.Text?.Length ?? 0);
        box.SetCurrentValue(TextBox.SelectionStartProperty, box.CaretIndex);
        box.SetCurrentValue(TextBox.SelectionEndProperty, box.CaretIndex);
    }

    private void Commit(Control control)
    {
        if (CellAround(control) is { } cell && Grids.AccessTo(cell)?.CommitEdit(cell) == false)
            throw Refusal("the grid did not accept the value, and the cell is still being edited");
        if (!HasFocus(control))
            return;
        RawInput.ClearFocus();
        if (RawInput.Focused is null && (control.Focus() || control.IsKeyboardFocusWithin || FocusInnerPart(control)))
            PlaceCaret(control);
    }

    private static void Invoke(Control control)
    {
        var peer = ControlAutomationPeer.CreatePeerForElement(control);
        if (peer.GetProvider<IInvokeProvider>() is { } invoke)
            invoke.Invoke();
        else if (peer.GetProvider<ISelectionItemProvider>() is { } selection)
            selection.Select();
        else
            (peer.GetProvider<IToggleProvider>() ?? throw Refusal("it has no default action")).Toggle();
    }
}
