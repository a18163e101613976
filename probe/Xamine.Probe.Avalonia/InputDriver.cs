using Avalonia.Controls.Shapes;
using Avalonia.Input;
using Avalonia.Rendering.Composition;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class InputDriver(Surfaces surfaces, IElementTree<StyledElement> tree, DragAndDrop drags)
    : IInputDriver<StyledElement>
{
    private const int OutlineSamples = 8;
    private readonly RawInput _raw = new(surfaces, drags);
    private readonly Operations _operations = new(tree);

    public StyledElement? Focused => RawInput.Focused;

    public StyledElement? CapturedBy => _raw.CapturedBy;

    public bool IsUnderPointer(StyledElement element) => element is InputElement { IsPointerOver: true };

    public bool IsEnabled(StyledElement element) => element is not InputElement { IsEffectivelyEnabled: false };

    public StyledElement? BlockingDialog(StyledElement window) => Surfaces.BlockingDialog((Window)window);

    public StyledElement ClickPart(StyledElement element) => Operations.ClickPart(element);

    public IEnumerable<Wire.Point> OutlinePoints(StyledElement window, StyledElement element)
    {
        if (element is not Shape { RenderedGeometry: { } figure } shape || TopLevel.GetTopLevel(shape) is not { } top)
            yield break;
        for (var sample = 0; sample < OutlineSamples; sample++)
        {
            if (figure.TryGetPointAtDistance(figure.ContourLength * (sample + 0.5) / OutlineSamples, out var point)
                && shape.TransformToLayer(top)?.Transform(point) is { } placed)
            {
                yield return (placed + Surfaces.OriginOf(top)).ToWire();
            }
        }
    }

    public int SelectionLength(StyledElement element) => Operations.SelectionLength(element);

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
        // A drag goes on, and a pressed button or key is released, even if its window has closed.
        if (request is PointerStep held && _raw.IsButtonDown)
            return _raw.Pointer(top, element as Window ?? top, held);
        if (request is KeyStep { Phase: KeyPhase.Up } lifted)
            return _raw.Press(top, lifted);
        if (top.PlatformImpl is null)
            throw Refusal("its window has closed");
        // A user would have brought this window to the front in order to do this.
        if (top != surfaces.AwaitingActivation && request is not (HoverStep or WheelStep or ResizeStep)
            and not WindowStep { Operation: not WindowOperation.Activate })
        {
            surfaces.AwaitingActivation = null;
        }
        switch (request)
        {
            case ClickStep or HoverStep or WheelStep or KeyStep or TextStep or PointerStep
                when Surfaces.BlockingDialog(top) is not null:
                throw Refusal("a modal dialog takes its window's input");
            case ClickStep click:
                return _raw.Click(top, click);
            case PointerStep pointer:
                return _raw.Pointer(top, top, pointer);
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
            case WindowStep frameStep:
                if (frameStep.Operation == WindowOperation.Activate)
                    TakeKeyboard(top);
                return WindowFrames.Perform(top, frameStep);
            case ResizeStep resize:
                Resize(top, resize.Size);
                return null;
            default:
                _operations.Perform(element, request);
                return null;
        }
    }

    private static ProbeException Refusal(string why) => new(ErrorCode.UnsupportedAction, why);

    private static void Resize(Window window, Wire.Size size)
    {
        if (!window.CanResize)
            throw Refusal("the window cannot be resized (CanResize is false)");
        WindowFrames.SetState(window, WindowState.Normal);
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
}
