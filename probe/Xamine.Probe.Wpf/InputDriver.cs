using System.Windows.Documents;
using System.Windows.Input;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf;

internal sealed class InputDriver(IElementTree<DependencyObject> tree) : IInputDriver<DependencyObject>
{
    private const int OutlineSamples = 8;
    private readonly RawInput _raw = new(tree);
    private readonly Operations _operations = new(tree);

    public DependencyObject? Focused => Keyboard.FocusedElement as DependencyObject;

    public DependencyObject? CapturedBy => Mouse.Captured as DependencyObject;

    public bool IsUnderPointer(DependencyObject element) => element is IInputElement { IsMouseOver: true };

    public bool IsEnabled(DependencyObject element) => NodeFacts.IsEnabled(element);

    public DependencyObject? BlockingDialog(DependencyObject window) => Surfaces.BlockingDialog(window);

    public DependencyObject ClickPart(DependencyObject element) => Operations.ClickPart(element);

    public IEnumerable<Wire.Point> OutlinePoints(DependencyObject window, DependencyObject element)
    {
        if (element is not System.Windows.Shapes.Shape { IsVisible: true } shape
            || PresentationSource.FromVisual(shape)?.RootVisual is not { } layer
            || shape.RenderedGeometry.GetFlattenedPathGeometry() is not { Figures.Count: > 0 } figure)
        {
            yield break;
        }
        for (var sample = 0; sample < OutlineSamples; sample++)
        {
            if (PointAlong(figure, (sample + 0.5) / OutlineSamples) is { } point
                && shape.TransformToAncestor(layer)?.TryTransform(point, out var placed) == true)
            {
                yield return (placed + Surfaces.OriginOf(layer, window)).ToWire();
            }
        }
    }

    public int SelectionLength(DependencyObject element) => Operations.SelectionLength(element);

    public int ZIndexOf(DependencyObject element) => element is UIElement visual ? Panel.GetZIndex(visual) : 0;

    public DependencyObject? HitTest(DependencyObject window, Wire.Point point)
    {
        if (window is NativeDialog dialog)
            return dialog.ControlAt(point.ToWpf());
        var layer = _raw.LayerAt((Visual)window, point.ToWpf());
        // Mouse events come in whole pixels, and half a pixel decides whether a thin line is hit.
        var scaling = Surfaces.ScalingOf(layer);
        var at = point.ToWpf() - Surfaces.OriginOf(layer, window);
        var found =
            Topmost(layer, new Point(Math.Round(at.X * scaling) / scaling, Math.Round(at.Y * scaling) / scaling));
        // A popup that holds the mouse takes a click anywhere else as the sign to close.
        var isOutsideCapture = layer == window && Mouse.Captured is DependencyObject captured
            && (found is null || !tree.SelfAndAncestors(found).Contains(captured));
        return isOutsideCapture
            ? Surfaces.LayersOf((Visual)window, tree).Skip(1).LastOrDefault(Surfaces.IsPopupRoot) ?? found
            : found;
    }

    public Task NextFrame(DependencyObject window)
    {
        var drawn = new TaskCompletionSource<bool>();
        TimeSpan? first = null;
        void OnRendering(object? sender, EventArgs e)
        {
            // WPF may render twice for one frame, and animations move only with the next.
            var time = (e as RenderingEventArgs)?.RenderingTime;
            if (time is not null && (first ??= time) == time)
                return;
            CompositionTarget.Rendering -= OnRendering;
            drawn.TrySetResult(true);
        }

        CompositionTarget.Rendering += OnRendering;
        return drawn.Task;
    }

    public Action? Perform(DependencyObject window, DependencyObject element, IStep request)
    {
        // A drag goes on, and a pressed button or key is released, even if its window has closed.
        if (window is Visual owner && request is PointerStep held && _raw.IsButtonDown)
            return _raw.Pointer(owner, element, held);
        if (window is Visual keyed && request is KeyStep { Phase: KeyPhase.Up } lifted)
            return RawInput.Press(PresentationSource.FromVisual(keyed), lifted);
        if (!tree.IsOpenWindow(window))
            throw Refusal("its window has closed");
        if (request is ClickStep or HoverStep or WheelStep or KeyStep or TextStep or PointerStep
            && Surfaces.BlockingDialog(window) is not null)
        {
            throw Refusal("a modal dialog takes its window's input");
        }
        if (request is WindowStep frameStep)
            return WindowFrames.Perform(window, frameStep);
        if (window is NativeDialog dialog)
            return dialog.Perform((NativeElement)element, request);

        var top = (Visual)window;
        switch (request)
        {
            case ClickStep click:
                return _raw.Click(top, click);
            case PointerStep pointer:
                return _raw.Pointer(top, top, pointer);
            case HoverStep hover:
                return _raw.Hover(top, hover.Point.ToWpf());
            case WheelStep wheel:
                return _raw.Wheel(top, wheel);
            case KeyStep key:
                return _raw.Escape(key) ?? RawInput.Press(TakeKeyboard(top), key);
            case TextStep text:
                TakeKeyboard(top);
                return () => RawInput.Type(text.Text);
            case ResizeStep resize when window is Window own:
                Resize(own, resize.Size);
                return null;
            default:
                _operations.Perform(element, request);
                return null;
        }
    }

    private static ProbeException Refusal(string why) => new(ErrorCode.UnsupportedAction, why);

    /// <summary>Returns null for a figure that has no length.</summary>
    private static Point? PointAlong(PathGeometry figure, double fraction)
    {
        try
        {
            figure.GetPointAtFractionLength(fraction, out var point, out _);
            return point;
        }
        catch (ArgumentException)
        {
            return null;
        }
    }

    /// <summary>InputHitTest skips disabled elements, which an error message must be able to name.</summary>
    private static DependencyObject? Topmost(Visual layer, Point point)
    {
        DependencyObject? found = null;
        VisualTreeHelper.HitTest(
            layer,
            candidate =>
                candidate is UIElement { IsVisible: false } or UIElement { IsHitTestVisible: false }
                    ? HitTestFilterBehavior.ContinueSkipSelfAndChildren
                    : HitTestFilterBehavior.Continue,
            result =>
            {
                found = result.VisualHit;
                return HitTestResultBehavior.Stop;
            },
            new PointHitTestParameters(point));
        if (found is not TextBlock text)
            return found;
        var inText = layer.TransformToDescendant(text)?.Transform(point) ?? default;
        return ((IContentHost)text).InputHitTest(inText) as Inline ?? found;
    }

    private static void Resize(Window window, Wire.Size size)
    {
        if (window.ResizeMode is ResizeMode.NoResize or ResizeMode.CanMinimize)
            throw Refusal($"the window cannot be resized (ResizeMode is {window.ResizeMode})");
        window.SetCurrentValue(Window.WindowStateProperty, WindowState.Normal);
        window.SetCurrentValue(Window.SizeToContentProperty, SizeToContent.Manual);
        var frame = new Vector(window.ActualWidth, window.ActualHeight) - (Vector)Surfaces.ClientSize(window);
        window.SetCurrentValue(FrameworkElement.WidthProperty, size.Width + frame.X);
        window.SetCurrentValue(FrameworkElement.HeightProperty, size.Height + frame.Y);
    }

    /// <summary>Keys go to the thread's one focused element, which may be in another window, or nowhere.</summary>
    private PresentationSource TakeKeyboard(Visual window)
    {
        if (Keyboard.FocusedElement is not DependencyObject focused || tree.WindowOf(focused) != window)
            Keyboard.Focus(FocusManager.GetFocusedElement(window) ?? window as IInputElement);
        if (Keyboard.FocusedElement is DependencyObject now && tree.WindowOf(now) == window
            && PresentationSource.FromDependencyObject(now) is { } source)
        {
            return source;
        }
        throw Refusal("its window did not take the keyboard focus");
    }
}
