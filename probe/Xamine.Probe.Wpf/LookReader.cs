using System.Windows.Automation;
using System.Windows.Documents;
using System.Windows.Input;
using System.Windows.Shapes;

namespace Xamine.Probe.Wpf;

internal sealed class LookReader(IElementTree<DependencyObject> tree, IElementReader<DependencyObject> reader)
    : ILookReader<DependencyObject>
{
    private readonly List<Matrix> _toWindow = [];

    public Look Read(DependencyObject element, int depth)
    {
        _toWindow.RemoveRange(depth, _toWindow.Count - depth);
        var toWindow = ToWindow(element);
        _toWindow.Add(toWindow);
        if (element is not UIElement visual)
        {
            var plain = new Look { Bounds = reader.Measure(element).Bounds };
            plain.Set(
                Quality.TabStop,
                element is not IInputElement { Focusable: false } && KeyboardNavigation.GetIsTabStop(element));
            plain.Set(Quality.Patterned, element is not Hyperlink);
            // The rules are about XAML, so a control of Windows Forms is judged only as a place for WPF content.
            plain.Set(Quality.Internal, element is ProxyElement && tree.HasOnlyProxies(element));
            return plain;
        }

        var isLayer = VisualTreeHelper.GetParent(visual) is null;
        var look = new Look
        {
            Bounds = Place(new Rect(isLayer ? Surfaces.ClientSize(visual) : visual.RenderSize), toWindow),
            Transparency = 1 - visual.Opacity,
        };
        look.Clip =
            isLayer ? look.Bounds : VisualTreeHelper.GetClip(visual) is { } clip ? Place(clip.Bounds, toWindow) : null;
        look.Set(Quality.Movable, visual is AdornerLayer or GridViewRowPresenterBase);
        look.Set(Quality.Movable, visual.RenderTransform is { Value.IsIdentity: false });
        look.Set(Quality.IgnoresPointer, !visual.IsHitTestVisible);
        if (visual is Window window && !Backdrop.ShowsDesktop(window))
            look.Backdrop = Backdrop.ColorOf(window);
        switch (visual)
        {
            case TextBlock text:
                Fill(look, text.Background);
                DescribeText(text, look, toWindow);
                break;
            case AccessText when TemplateParts.Children(visual).FirstOrDefault() is TextBlock text:
                DescribeText(text, look, toWindow);
                look.Foreground = ColorOf(text.Foreground);
                break;
            case Border border:
                Fill(look, border.Background);
                var radius = border.CornerRadius;
                if (radius != default)
                    look.Radii = [radius.TopLeft, radius.TopRight, radius.BottomRight, radius.BottomLeft];
                look.Set(Quality.RoundsClip, border.Clip is not null || border.OpacityMask is not null);
                look.Set(Quality.Patterned, border.GetType() != typeof(Border));
                break;
            case ScrollContentPresenter { ScrollOwner: var viewer } viewport:
                viewer ??= viewport.TemplatedParent as ScrollViewer;
                look.Set(
                    Quality.RevealsX,
                    viewer is not ({ HorizontalScrollBarVisibility: ScrollBarVisibility.Disabled }
                        or { ScrollableWidth: 0 }));
                look.Set(
                    Quality.RevealsY,
                    viewer is not ({ VerticalScrollBarVisibility: ScrollBarVisibility.Disabled }
                        or { ScrollableHeight: 0 }));
                break;
            case Panel panel:
                Fill(look, panel.Background);
                // A panel that scrolls by itself keeps its own size, and moves its children out of it.
                look.Set(
                    Quality.RevealsX,
                    panel is IScrollInfo { ScrollOwner: not null, CanHorizontallyScroll: true } or DataGridCellsPanel);
                look.Set(Quality.RevealsY, panel is IScrollInfo { ScrollOwner: not null, CanVerticallyScroll: true });
                look.Set(Quality.RevealsX, Pans(panel));
                look.Set(Quality.RevealsY, Pans(panel));
                break;
            case Shape shape:
                Fill(look, shape.Fill);
                look.Foreground = ColorOf(shape.Stroke);
                look.Set(Quality.Figure, shape is not Rectangle);
                break;
            case Control control:
                DescribeControl(control, look);
                break;
            default:
                var isPicture = visual is Image or MediaElement or Viewport3D or System.Windows.Interop.HwndHost;
                var isChrome = visual.GetType().Name.EndsWith("Chrome", StringComparison.Ordinal);
                look.Set(Quality.Patterned, isPicture || isChrome || Roles.Of(visual) == Role.Custom);
                break;
        }

        return look;
    }

    /// <summary>A canvas is panned by a transform on it or close above it, which may still be the identity.</summary>
    private bool Pans(Panel panel) =>
        panel is Canvas
        && tree.SelfAndAncestors(panel).Take(4).OfType<UIElement>()
            .Any(above => above.RenderTransform is { } own && own != Transform.Identity);

    private static Wire.Rect Place(Rect rect, Matrix toWindow) =>
        Rect.Transform(rect, toWindow) is { IsEmpty: false } placed
            ? Looks.Area(placed.X, placed.Y, placed.Width, placed.Height)
            : new();

    private static uint ColorOf(Brush? brush) =>
        brush is SolidColorBrush { Color: var color }
            ? Looks.Argb(color.A * brush.Opacity, color.R, color.G, color.B)
            : 0;

    private static void Fill(Look look, Brush? brush)
    {
        look.Fill = ColorOf(brush);
        look.Set(Quality.Patterned, brush is not (null or SolidColorBrush));
    }

    private static bool IsSetByApp(Control control, DependencyProperty property) =>
        PropertyReader.BaseSourceOf(control, property)
            is BaseValueSource.Style or BaseValueSource.StyleTrigger or BaseValueSource.Local;

    private static void DescribeControl(Control control, Look look)
    {
        look.Set(Quality.TabStop, control.Focusable && control.IsTabStop);
        look.Set(
            Quality.Labelled,
            (AutomationProperties.GetLabeledBy(control) ?? Internals.LabelOf(control)) is not null);
        look.Set(Quality.Sized, !double.IsNaN(control.Width) || !double.IsNaN(control.Height));
        look.Set(Quality.Sized, !double.IsInfinity(control.MaxWidth) || !double.IsInfinity(control.MaxHeight));
        look.Set(Quality.Internal, Roles.IsInternal(control));
        look.Set(
            Quality.StockColors,
            !IsSetByApp(control, Control.ForegroundProperty) && !IsSetByApp(control, Control.BackgroundProperty));
        look.Foreground = ColorOf(control.Foreground);
        look.FontSize = control.FontSize;
    }

    private static void DescribeText(TextBlock text, Look look, Matrix toWindow)
    {
        // Each inline may have a colour of its own.
        var inlines = Inlines.Of(text).ToList();
        var hasOwnColors =
            inlines.Exists(inline => inline.Foreground != text.Foreground || inline.Background is not null);
        look.Foreground = hasOwnColors ? 0 : ColorOf(text.Foreground);
        if (hasOwnColors)
        {
            var runs = inlines.OfType<Run>().Where(run => !string.IsNullOrWhiteSpace(run.Text));
            look.Runs = Looks.Runs(runs.Select(run => new TextRun
            {
                Foreground = ColorOf(run.Foreground),
                Fill = ColorOf(run.Background ?? (run.Parent as Inline)?.Background),
                FontSize = run.FontSize,
            }));
        }
        look.FontSize = text.FontSize;
        look.Set(Quality.Bold, text.FontWeight >= FontWeights.Bold);
        look.Set(Quality.Wraps, text.TextWrapping != TextWrapping.NoWrap);
        look.Set(Quality.Trims, text.TextTrimming != TextTrimming.None);
        if (!text.IsArrangeValid || Internals.TextSize(text) is not { } size)
            return;
        var spare = Math.Max(0, text.RenderSize.Width - text.Padding.Left - text.Padding.Right - size.Width);
        var left = text.Padding.Left + text.TextAlignment switch
        {
            TextAlignment.Center => spare / 2,
            TextAlignment.Right => spare,
            _ => 0,
        };
        look.TextBounds = Place(new Rect(new Point(left, text.Padding.Top), size), toWindow);
    }

    private Matrix ToWindow(DependencyObject element)
    {
        if (element is not Visual visual)
            return _toWindow.LastOrDefault();
        var own = Matrix.Identity;
        if (VisualTreeHelper.GetParent(visual) is null)
        {
            var origin = tree.WindowOf(visual) is { } window ? Surfaces.OriginOf(visual, window) : default;
            own.Translate(origin.X, origin.Y);
            return own;
        }

        own = VisualTreeHelper.GetTransform(visual)?.Value ?? own;
        var offset = VisualTreeHelper.GetOffset(visual);
        own.Translate(offset.X, offset.Y);
        return own * _toWindow.LastOrDefault();
    }
}
