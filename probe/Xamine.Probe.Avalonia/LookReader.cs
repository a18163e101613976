using Avalonia.Automation;
using Avalonia.Controls.Documents;
using Avalonia.Controls.Presenters;
using Avalonia.Controls.Shapes;
using Avalonia.Diagnostics;
using Avalonia.Input;
using Avalonia.LogicalTree;
using Avalonia.Media;
using Avalonia.Styling;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class LookReader : ILookReader<StyledElement>
{
    private readonly List<(Visual? Visual, Matrix ToWindow)> _path = [];

    public Look Read(StyledElement element, int depth)
    {
        _path.RemoveRange(depth, _path.Count - depth);
        var visual = element as Visual;
        var toWindow = visual is null ? Matrix.Identity : ToWindow(visual);
        _path.Add((visual, toWindow));
        if (visual is not Control control)
            return new Look();

        var look = new Look
        {
            Bounds = Place(new Rect(control.Bounds.Size), toWindow),
            Transparency = 1 - control.Opacity,
        };
        if (control.Clip is { } clip)
            look.Clip = Place(clip.Bounds, toWindow);
        else if (control is TopLevel || control.ClipToBounds)
            look.Clip = look.Bounds;
        look.Set(Quality.Movable, control is AdornerLayer || control.RenderTransform is { Value.IsIdentity: false });
        look.Set(Quality.IgnoresPointer, !control.IsHitTestVisible);
        if (control is Window window && !Backdrop.ShowsDesktop(window))
            look.Backdrop = Backdrop.ColorOf(window);
        switch (control)
        {
            case TextBlock text:
                Fill(look, text.Background);
                DescribeText(text, look, toWindow);
                break;
            case Border border:
                Fill(look, border.Background);
                Round(look, border.CornerRadius);
                look.Set(Quality.RoundsClip, border.ClipToBounds || border.Clip is not null);
                break;
            case ScrollContentPresenter viewport:
                Fill(look, viewport.Background);
                // A carousel scrolls from page to page, and never within one.
                var beyond = viewport.Child is ItemsPresenter { Panel: VirtualizingCarouselPanel }
                    ? default
                    : viewport.Extent - viewport.Viewport;
                look.Set(Quality.RevealsX, viewport.CanHorizontallyScroll && beyond.Width > 0);
                look.Set(Quality.RevealsY, viewport.CanVerticallyScroll && beyond.Height > 0);
                break;
            case ContentPresenter presenter:
                Fill(look, presenter.Background);
                Round(look, presenter.CornerRadius);
                break;
            case Panel panel:
                Fill(look, panel.Background);
                look.Set(Quality.RevealsX, IsGridPart(panel) || Pans(panel));
                look.Set(Quality.RevealsY, IsGridPart(panel) || Pans(panel));
                look.Set(
                    Quality.Movable,
                    panel is { Name: "PART_PaneRoot", TemplatedParent: SplitView { IsPaneOpen: false } });
                break;
            case Shape shape:
                Fill(look, shape.Fill);
                look.Foreground = ColorOf(shape.Stroke);
                look.Set(Quality.Figure, shape is not Rectangle);
                break;
            case TemplatedControl templated:
                DescribeControl(templated, look);
                break;
            default:
                var isPicture = control is Image or ExperimentalAcrylicBorder or NativeControlHost;
                look.Set(Quality.Patterned, isPicture || Roles.Of(control) == Role.Custom);
                break;
        }
        return look;
    }

    /// <summary>A grid scrolls its rows and columns without a scroll viewer.</summary>
    private static bool IsGridPart(Panel panel) =>
        panel.TemplatedParent is StyledElement owner && Roles.Of(owner) is Role.DataGrid or Role.DataItem;

    /// <summary>A canvas is panned by a transform on it or close above it, which may still be the identity.</summary>
    private static bool Pans(Panel panel) =>
        panel is Canvas && panel.GetSelfAndVisualAncestors().Take(4).Any(above => above.RenderTransform is Transform);

    private static Wire.Rect Place(Rect rect, in Matrix toWindow)
    {
        var isShift = toWindow is { M11: 1, M12: 0, M21: 0, M22: 1 };
        var placed = isShift ? rect.Translate(new Vector(toWindow.M31, toWindow.M32)) : rect.TransformToAABB(toWindow);
        return Looks.Area(placed.X, placed.Y, placed.Width, placed.Height);
    }

    private static uint ColorOf(IBrush? brush) =>
        brush is ISolidColorBrush { Color: var color }
            ? Looks.Argb(color.A * brush.Opacity, color.R, color.G, color.B)
            : 0;

    private static void Fill(Look look, IBrush? brush)
    {
        look.Fill = ColorOf(brush);
        look.Set(Quality.Patterned, brush is not (null or ISolidColorBrush));
    }

    private static void Round(Look look, CornerRadius radius)
    {
        if (radius != default)
            look.Radii = [radius.TopLeft, radius.TopRight, radius.BottomRight, radius.BottomLeft];
    }

    private static void DescribeControl(TemplatedControl control, Look look)
    {
        look.Set(Quality.TabStop, control.Focusable && KeyboardNavigation.GetIsTabStop(control));
        look.Set(Quality.Labelled, AutomationProperties.GetLabeledBy(control) is not null);
        look.Set(Quality.Sized, !double.IsNaN(control.Width) || !double.IsNaN(control.Height));
        look.Set(Quality.Sized, double.IsFinite(control.MaxWidth) || double.IsFinite(control.MaxHeight));
        look.Foreground = ColorOf(control.Foreground);
        look.FontSize = control.FontSize;
        look.Set(Quality.StockColors, !SetsColors(control));
    }

    private static bool SetsColors(TemplatedControl control) => control.GetValueStoreDiagnostic().AppliedFrames
        .Where(frame => frame.IsActive && !(frame.Source is StyleBase style && Authorship.IsStock(style, control)))
        .SelectMany(frame => frame.Values.Select(entry => entry.Property))
        .Any(set => set == TemplatedControl.ForegroundProperty || set == TemplatedControl.BackgroundProperty);

    private static void DescribeText(TextBlock text, Look look, in Matrix toWindow)
    {
        // Each inline may have a colour of its own.
        look.Foreground = text.Inlines is { Count: > 0 } ? 0 : ColorOf(text.Foreground);
        look.FontSize = text.FontSize;
        if (text.Inlines is { Count: > 0 })
        {
            var runs = text.GetLogicalDescendants().OfType<Run>().Where(run => !string.IsNullOrWhiteSpace(run.Text));
            look.Runs = Looks.Runs(runs.Select(run => new TextRun
            {
                Foreground = ColorOf(run.Foreground),
                Fill = ColorOf(run.GetSelfAndLogicalAncestors().OfType<Inline>().Select(each => each.Background)
                    .FirstOrDefault(brush => brush is not null)),
                FontSize = run.FontSize,
            }));
        }
        look.Set(Quality.Bold, text.FontWeight >= FontWeight.Bold);
        look.Set(Quality.Wraps, text.TextWrapping != TextWrapping.NoWrap);
        look.Set(Quality.Trims, text.TextTrimming != TextTrimming.None);
        if (!text.IsMeasureValid || text.TextLayout is not { TextLines: [var first, ..] lines } layout)
            return;
        var (last, padding) = (lines[^1], text.Padding);
        look.Set(
            Quality.DropsLines,
            text.MaxLines == 0 && last.FirstTextSourceIndex + last.Length < text.Text?.TrimEnd().Length);

        // This mirrors how the text block places text that is taller than itself.
        var spare = Math.Min(0, text.Bounds.Height - layout.Height);
        var top = padding.Top + text.VerticalAlignment switch
        {
            Avalonia.Layout.VerticalAlignment.Center => spare / 2,
            Avalonia.Layout.VerticalAlignment.Bottom => spare,
            _ => 0,
        };
        var left = lines.Count == 1 ? first.Start : lines.Min(line => line.Start);
        look.TextBounds = Place(new Rect(padding.Left + left, top, layout.Width, layout.Height), toWindow);
    }

    private Matrix ToWindow(Visual visual)
    {
        if (visual is TopLevel top)
            return Matrix.CreateTranslation(Surfaces.OriginOf(top));
        if (_path is [.., var (parent, outer)] && parent == visual.GetVisualParent()
            && visual is { RenderTransform: null, HasMirrorTransform: false })
        {
            return Matrix.CreateTranslation(visual.Bounds.Position) * outer;
        }
        return TopLevel.GetTopLevel(visual) is { } layer && visual.TransformToVisual(layer) is { } whole
            ? whole * ToWindow(layer)
            : Matrix.Identity;
    }
}
