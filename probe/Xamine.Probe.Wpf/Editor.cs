using System.ComponentModel;
using System.Windows.Documents;
using Xamine.Probe.Experiments;

namespace Xamine.Probe.Wpf;

internal sealed class Editor : IEditor<DependencyObject>
{
    // The converters are created here, because one that is looked up could be the app's.
    public static readonly IReadOnlyList<ValueKind> Table =
    [
        new(typeof(Brush), ValueKind.BrushFormat, text => new SolidColorBrush(ColorOf(text)).GetAsFrozen()),
        new(typeof(Color), ValueKind.BrushFormat, text => ColorOf(text)),
        Kind<Thickness>(ValueKind.ThicknessFormat, new ThicknessConverter()),
        Kind<CornerRadius>(ValueKind.CornersFormat, new CornerRadiusConverter()),
        Kind<GridLength>(ValueKind.GridLengthFormat, new GridLengthConverter()),
        Kind<FontWeight>("a weight such as Normal, SemiBold or Bold", new FontWeightConverter()),
        Kind<FontStyle>("Normal, Italic or Oblique", new FontStyleConverter()),
        Kind<Point>(ValueKind.PointFormat, new PointConverter()),
        Kind<Size>(ValueKind.SizeFormat, new SizeConverter()),
        Kind<Rect>(ValueKind.RectFormat, new RectConverter()),
    ];

    public IReadOnlyList<ValueKind> Kinds => Table;

    public Slot? PropertySlot(DependencyObject element, string name) =>
        PropertyReader.Find(element, name) is { } property ? new PropertySlot(element, property) : null;

    public Slot ClassSlot(DependencyObject element, string name) =>
        throw new ProbeException(ErrorCode.UnsupportedAction, "WPF has no style classes");

    public ResourceScope OwnResources(DependencyObject element) => element is FrameworkElement own
        ? new ResourceScope(new Resources(own.Resources), "")
        : throw new ProbeException(ErrorCode.UnsupportedAction, "it has no resources");

    public void Layout(DependencyObject window) => (window as UIElement)?.UpdateLayout();

    public void Force(DependencyObject element, IReadOnlyCollection<ControlState> states, Stack<Action> undo)
    {
        if (element is not FrameworkElement own)
            throw new ProbeException(ErrorCode.UnsupportedAction, "it has no visual states");
        var isPressed = states.Contains(ControlState.Pressed);
        var isHovered = isPressed || states.Contains(ControlState.Hover);
        var isFocused = states.Contains(ControlState.Focused);

        // A combo box shows the pointer's states on a button that fills it.
        var fillers = TemplateParts.Of(own).Where(part => part is ButtonBase && part.RenderSize == own.RenderSize);
        foreach (var part in fillers.Concat([own]).ToList())
        {
            undo.Push(() => Internals.UpdateVisualState(part));
            undo.Push(Internals.SimulateMouseOver(part, isHovered));
            Simulate(part, UIElement.IsMouseOverProperty, isHovered, undo);
            Simulate(part, PropertyReader.Find(part, "IsHighlighted"), isHovered, undo);
            Simulate(part, PropertyReader.Find(part, "IsPressed"), isPressed, undo);
            if (states.Contains(ControlState.Disabled))
                Simulate(part, UIElement.IsEnabledProperty, false, undo);
            if (part != own)
                Internals.UpdateVisualState(part);
        }

        Simulate(own, UIElement.IsFocusedProperty, isFocused, undo);
        Simulate(own, UIElement.IsKeyboardFocusedProperty, isFocused, undo);
        Simulate(own, UIElement.IsKeyboardFocusWithinProperty, isFocused, undo);
        Simulate(own, PropertyReader.Find(own, "IsSelected"), states.Contains(ControlState.Selected), undo);
        Simulate(own, PropertyReader.Find(own, "IsChecked"), states.Contains(ControlState.Checked), undo);
        Internals.UpdateVisualState(own);
        ShowFocus(own, isFocused, undo);
    }

    // The other forms of a colour can name a file to load.
    private static Color ColorOf(string text) =>
        text.All(c => c == '#' || char.IsLetterOrDigit(c))
            ? (Color)ColorConverter.ConvertFromString(text)
            : throw new FormatException();

    private static ValueKind Kind<T>(string format, TypeConverter converter) =>
        new(typeof(T), format, text => converter.ConvertFromInvariantString(text) ?? throw new FormatException());

    /// <summary>Sets a value that triggers follow, without running the control's change callback.</summary>
    private static void Simulate(FrameworkElement element, DependencyProperty? property, bool value, Stack<Action> undo)
    {
        if (property is null || element.GetValue(property) is not (bool or null)
            || value.Equals(element.GetValue(property)))
        {
            return;
        }
        var slot = new PropertySlot(element, property);
        undo.Push(() => Internals.WithoutCallback(element, property, slot.Restore));
        Internals.WithoutCallback(element, property, () => slot.Apply(value));
    }

    private static void ShowFocus(FrameworkElement element, bool isFocused, Stack<Action> undo)
    {
        if (AdornerLayer.GetAdornerLayer(element) is not { } layer)
            return;
        var adorners = layer.GetAdorners(element) ?? [];
        foreach (var real in adorners.Where(adorner => adorner.GetType().Name == "FocusVisualAdorner"))
        {
            undo.Push(() => real.ClearValue(UIElement.VisibilityProperty));
            real.Visibility = Visibility.Hidden;
        }

        // An element that sets no style of its own has an empty one, which stands for the theme's.
        var style = element.FocusVisualStyle is { Setters.Count: 0 }
            ? element.TryFindResource(SystemParameters.FocusVisualStyleKey) as Style
            : element.FocusVisualStyle;
        if (!isFocused || style is null || Internals.FocusAdorner(element, style) is not { } shown)
            return;
        undo.Push(() => layer.Remove(shown));
        layer.Add(shown);
    }
}
