using System.Windows.Media.Imaging;
using Xamine.Probe.Wpf.Native;
using Xamine.Probe.Wpf.WinForms;

namespace Xamine.Probe.Wpf;

internal static class Screenshots
{
    public static CapturedLayer Capture(DependencyObject layer, DependencyObject window, double scale, uint id)
    {
        var size = Surfaces.ClientSize(layer);
        var bitmap = Render(layer as Visual ?? Drawn((NativeDialog)layer), size, scale);
        DrawHostedContent(bitmap, layer, scale);
        var pixels = new byte[bitmap.PixelWidth * bitmap.PixelHeight * 4];
        bitmap.CopyPixels(pixels, bitmap.PixelWidth * 4, 0);
        var facts = new Layer
        {
            Root = id,
            Bounds = new Rect((Point)Surfaces.OriginOf(layer, window), size).ToWire(),
            PixelWidth = (uint)bitmap.PixelWidth,
            PixelHeight = (uint)bitmap.PixelHeight,
            Bgra = true,
            Backdrop = layer is Window own ? Backdrop.ColorOf(own) : null,
        };
        return new CapturedLayer(facts, pixels);
    }

    private static RenderTargetBitmap Render(Visual visual, Size size, double scale)
    {
        int Pixels(double length) => Math.Max(1, (int)Math.Ceiling(length * scale - 0.01));
        var bitmap = new RenderTargetBitmap(
            Pixels(size.Width), Pixels(size.Height), 96 * scale, 96 * scale, PixelFormats.Pbgra32);
        bitmap.Render(visual);
        return bitmap;
    }

    /// <summary>A child window is drawn over all of its parent's own content, as it is on the screen.</summary>
    private static void DrawHostedContent(RenderTargetBitmap bitmap, DependencyObject layer, double scale)
    {
        var top = Surfaces.HandleOf(layer);
        var controls = FormsUi.ProxyOf(layer) is { } own ? [own] : Array.Empty<FormsProxy>();
        var outerFirst = controls.Concat(HostedContent.OutermostControlsIn(top))
            .Where(control => !control.IsHidden)
            .Select(control => control.Element)
            .Concat(Surfaces.HostedIn(layer))
            .OrderBy(part => User32.SelfAndParents(Surfaces.HandleOf(part)).Count());
        foreach (var part in outerFirst)
        {
            if (Surfaces.ShownBoundsOf(part, layer) is not { Width: >= 1, Height: >= 1 } shown)
                continue;
            var visual = new DrawingVisual { Clip = new RectangleGeometry(shown) };
            using (var context = visual.RenderOpen())
                Draw(context, part, Surfaces.BoundsOf(part, layer), scale);
            bitmap.Render(visual);
        }
    }

    private static void Draw(DrawingContext context, DependencyObject part, Rect bounds, double scale)
    {
        if (part is ProxyElement)
        {
            context.DrawImage(Gdi32.Copy(Surfaces.HandleOf(part)), bounds);
            return;
        }
        var image = Render((Visual)part, bounds.Size, scale);
        context.DrawImage(image, new Rect(bounds.TopLeft, new Size(image.Width, image.Height)));
    }

    /// <summary>Draws each control separately, because not every system draws a window's children.</summary>
    private static DrawingVisual Drawn(NativeDialog dialog)
    {
        var visual = new DrawingVisual();
        using var context = visual.RenderOpen();
        NativeElement[] parts = [dialog, .. dialog.Controls().OrderBy(control => control.Text.Length > 0)];
        foreach (var part in parts.Where(part => Surfaces.ClientSize(part) is { Width: >= 1, Height: >= 1 }))
            context.DrawImage(Gdi32.Print(part.Handle), Surfaces.BoundsOf(part, dialog));
        return visual;
    }
}
