using Avalonia.Media;
using Xamine.Probe.Experiments;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class Editor : IEditor<StyledElement>
{
    public static readonly IReadOnlyList<ValueKind> Table =
    [
        new(typeof(IBrush), ValueKind.BrushFormat, text => new SolidColorBrush(Color.Parse(text))),
        new(typeof(Color), ValueKind.BrushFormat, text => Color.Parse(text)),
        new(typeof(Thickness), ValueKind.ThicknessFormat, text => Thickness.Parse(text)),
        new(typeof(CornerRadius), ValueKind.CornersFormat, text => CornerRadius.Parse(text)),
        new(typeof(GridLength), ValueKind.GridLengthFormat, text => GridLength.Parse(text)),
        new(typeof(Point), ValueKind.PointFormat, text => Point.Parse(text)),
        new(typeof(Size), ValueKind.SizeFormat, text => Size.Parse(text)),
        new(typeof(Rect), ValueKind.RectFormat, text => Rect.Parse(text)),
    ];

    public IReadOnlyList<ValueKind> Kinds => Table;

    public Slot? PropertySlot(StyledElement element, string name) =>
        PropertyReader.Named(element).FirstOrDefault(pair => pair.Item1 == name).Item2 is { } property
            ? new PropertySlot(element, property)
            : null;

    public Slot ClassSlot(StyledElement element, string name) =>
        new PlainSlot(
            typeof(bool),
            () => element.Classes.Contains(name),
            value => element.Classes.Set(name, value is true),
            () => Internals.BoundClass(element, name));

    public ResourceScope OwnResources(StyledElement element) => element.Resources is ResourceDictionary dictionary
        ? new ResourceScope(new Resources(dictionary), "")
        : throw new ProbeException(ErrorCode.UnsupportedAction, "it has a custom resource dictionary class");

    public void Layout(StyledElement window) => ((Window)window).UpdateLayout();

    public void Force(StyledElement element, IReadOnlyCollection<ControlState> states, Stack<Action> undo)
    {
        void Set(bool on, params string[] names)
        {
            foreach (var name in names)
            {
                var was = element.Classes.Contains(name);
                undo.Push(() => ((IPseudoClasses)element.Classes).Set(name, was));
                ((IPseudoClasses)element.Classes).Set(name, on);
            }
        }

        // A pointer is over whatever it presses.
        Set(states.Contains(ControlState.Hover) || states.Contains(ControlState.Pressed), ":pointerover");
        Set(states.Contains(ControlState.Pressed), ":pressed");
        Set(states.Contains(ControlState.Focused), ":focus", ":focus-within", ":focus-visible");
        Set(states.Contains(ControlState.Selected), ":selected");
        if (states.Contains(ControlState.Disabled))
            Set(true, ":disabled");
        if (element is ToggleButton or ToggleSplitButton or MenuItem)
        {
            Set(false, ":indeterminate");
            Set(states.Contains(ControlState.Checked), ":checked");
            Set(!states.Contains(ControlState.Checked), ":unchecked");
        }
        if (element is Control control)
            ShowFocus(control, states.Contains(ControlState.Focused), undo);
    }

    private static void ShowFocus(Control control, bool isFocused, Stack<Action> undo)
    {
        if (Internals.FocusAdornerOf(control) is { IsVisible: true } real)
        {
            undo.Push(() => real.IsVisible = true);
            real.IsVisible = false;
        }
        if (!isFocused || AdornerLayer.GetAdornerLayer(control) is not { } layer)
            return;
        var template = control.IsSet(Control.FocusAdornerProperty) ? control.FocusAdorner : layer.DefaultFocusAdorner;
        if (template?.Build() is not { } adorner)
            return;
        AdornerLayer.SetAdornedElement(adorner, Internals.FocusTargetOf(control) ?? control);
        undo.Push(() => layer.Children.Remove(adorner));
        layer.Children.Add(adorner);
    }
}
