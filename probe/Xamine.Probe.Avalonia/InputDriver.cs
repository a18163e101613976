using Avalonia.Automation.Peers;
using Avalonia.Automation.Provider;
using Avalonia.Controls.Shapes;
using Avalonia.Input;
using Avalonia.Rendering.Composition;
using Xamine.Probe.Input;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class InputDriver(Surfaces surfaces, IElementTree<StyledElement> tree, DragAndDrop drags)
    : IInputDriver<StyledElement>
{
    private const int OutlineSamples = 8;
    private readonly RawInput _raw = new(surfaces, drags);

    public StyledElement? Focused => RawInput.Focused;

    public StyledElement? CapturedBy => _raw.CapturedBy;

    public bool IsUnderPointer(StyledElement element) => element is InputElement { IsPointerOver: true };

    public bool IsEnabled(StyledElement element) => element is not InputElement { IsEffectivelyEnabled: false };

    public StyledElement? BlockingDialog(StyledElement window) => Surfaces.BlockingDialog((Window)window);

    public StyledElement ClickPart(StyledElement element) => element switch
    {
        TreeViewItem item => item.HeaderPresenter ?? element,
        Expander => TemplateParts.Of(element).OfType<ToggleButton>().FirstOrDefault() ?? element,
        _ => element,
    };

    public IEnumerable<Wire.Point> OutlinePoints(StyledElement window, StyledElement element)
    {
        if (element is not Shape { RenderedGeometry: { } figure } shape || TopLevel.GetTopLevel(shape) is not { } top)
            yield break;
        for (var sample = 0; sample < OutlineSamples; sample++)
        {
            if (figure.TryGetPointAtDistance(figure.ContourLength * (sample + 0.5) / OutlineSamples, out var point)
                && shape.TranslatePoint(point, top) is { } placed)
            {
                yield return (placed + Surfaces.OriginOf(top)).ToWire();
            }
        }
    }

    public int SelectionLength(StyledElement element) =>
        element is TextBox box ? Math.Abs(box.SelectionEnd - box.SelectionStart) : 0;

    public int ZIndexOf(StyledElement element) => (element as Visual)?.ZIndex ?? 0;

    public StyledElement? HitTest(StyledElement window, Wire.Point point)
    {
        var (layer, position) = _raw.LayerAt((Window)window, point.ToAvalonia());
        return layer.InputHitTest(position, enabledElementsOnly: false) as StyledElement;
    }

    public Task NextFrame(StyledElement window) =>
        ElementComposition.GetElementVisual((Window)window)?.Compositor.RequestCompositionBatchCommitAsync().Rendered
        ?? Task.CompletedTask;

    public Action? Perform(StyledElement window, StyledElement element, IStep request)
    {
        var top = (Window)window;
        // A pressed button or key is released even if its window has closed.
        if (request is PointerStep { Phase: PointerPhase.Up or PointerPhase.Cancel } release)
            return _raw.Pointer(top, release);
        if (request is KeyStep { Phase: KeyPhase.Up } lifted)
            return _raw.Press(top, lifted);
        if (top.PlatformImpl is null)
            throw Refusal("its window has closed");
        switch (request)
        {
            case ClickStep or HoverStep or WheelStep or KeyStep or TextStep or PointerStep
                when Surfaces.BlockingDialog(top) is not null:
                throw Refusal("a modal dialog takes its window's input");
            case ClickStep click:
                return _raw.Click(top, click);
            case PointerStep pointer:
                return _raw.Pointer(top, pointer);
            case HoverStep hover:
                return _raw.Hover(top, hover.Point.ToAvalonia());
            case WheelStep wheel:
                return _raw.Wheel(top, wheel);
            case KeyStep key:
                TakeKeyboard(top);
                return _raw.Press(top, key);
            case TextStep text:
                TakeKeyboard(top);
                return RawInput.Type(top, text.Text);
            case OperateStep operate when element is Control control:
                Operate(control, operate.Operation);
                return null;
            case ScrollToStep scroll:
                Scrolling.ScrollTo(element, scroll.Offset.ToAvalonia());
                return null;
            case RevealItemStep item when element is ItemsControl list:
                list.ScrollIntoView((int)item.Index);
                return null;
            case RevealItemStep item when DataGrids.IsGrid(element):
                DataGrids.RevealItem(element, (int)item.Index);
                return null;
            case SetNumberStep number when element is RangeBase range:
                SetNumber(range, number);
                return null;
            case SetDateStep date:
                SetDate(element, date.Text);
                return null;
            case ResizeStep resize:
                Resize(top, resize.Size);
                return null;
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

    private static void Resize(Window window, Wire.Size size)
    {
        if (!window.CanResize)
            throw Refusal("the window cannot be resized (CanResize is false)");
        if (window.WindowState != WindowState.Normal)
            window.SetCurrentValue(Window.WindowStateProperty, WindowState.Normal);
        window.SetCurrentValue(Window.SizeToContentProperty, SizeToContent.Manual);
        window.SetCurrentValue(Window.WidthProperty, Math.Max(window.MinWidth, Math.Min(window.MaxWidth, size.Width)));
        window.SetCurrentValue(
            Window.HeightProperty, Math.Max(window.MinHeight, Math.Min(window.MaxHeight, size.Height)));
    }

    /// <summary>Keys go to the app's one focused element, which may be in another window.</summary>
    private void TakeKeyboard(Window window)
    {
        if (RawInput.Focused is { } focused && tree.WindowOf(focused) == window)
            return;
        (window.FocusManager as FocusManager)?.SetFocusScope(window);
        if (RawInput.Focused is { } stray && tree.WindowOf(stray) != window)
            RawInput.ClearFocus();
    }

    private void Operate(Control control, Operation operation)
    {
        switch (operation)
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
            case Operation.SelectAll:
                (control as TextBox ?? throw Refusal("it is not a text box")).SelectAll();
                break;
            case Operation.Commit:
                Commit(control);
                break;
            case Operation.Invoke:
                Invoke(control);
                break;
            default:
                Expansion.Set(control, operation == Operation.Expand);
                break;
        }
    }

    private Control? CellAround(Control control) =>
        tree.SelfAndAncestors(control).OfType<Control>().FirstOrDefault(each => Roles.Of(each) == Role.Cell);

    private static void Focus(Control control)
    {
        if (control.IsFocused)
            return;
        if (!control.Focus() && !control.IsKeyboardFocusWithin)
            throw Refusal("it did not take the keyboard focus");
        PlaceCaret(control);
    }

    /// <summary>Some fields select all as they take the focus, and typing would then replace their text.</summary>
    private static void PlaceCaret(Control control)
    {
        if (control is not TextBox box)
            return;
        var firstGap = box is MaskedTextBox masked ? box.Text?.IndexOf(masked.PromptChar) : null;
        box.SetCurrentValue(TextBox.CaretIndexProperty, firstGap >= 0 ? firstGap.Value : box.Text?.Length ?? 0);
        box.SetCurrentValue(TextBox.SelectionStartProperty, box.CaretIndex);
        box.SetCurrentValue(TextBox.SelectionEndProperty, box.CaretIndex);
    }

    private void Commit(Control control)
    {
        if (CellAround(control) is { } cell && !DataGrids.CommitEdit(cell))
            throw Refusal("the grid did not accept the value, and the cell is still being edited");
        if (!control.IsFocused)
            return;
        RawInput.ClearFocus();
        if (RawInput.Focused is null && control.Focus())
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
