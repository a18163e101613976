using System.Runtime.InteropServices;
using Avalonia.Media;
using Avalonia.Media.Imaging;
using Avalonia.Platform;
using Avalonia.Rendering.Composition;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Renders through the compositor, because RenderTargetBitmap distorts text above 1x.</summary>
internal static class Screenshots
{
    public static async Task<List<CapturedLayer>> Capture(
        List<TopLevel> layers, double scale, Func<StyledElement, uint> idOf)
    {
        var captured = new List<CapturedLayer>();
        foreach (var top in layers)
        {
            if (ElementComposition.GetElementVisual(top) is not { } visual || !top.IsVisible || top.Bounds.Width < 1
                || top.Bounds.Height < 1)
            {
                if (top is Window)
                    throw new ProbeException(ErrorCode.ElementNotRenderable, "the window is hidden or has no size");
                continue;
            }
            var layer = new Layer
            {
                Root = idOf(top),
                Bounds = new Rect(Surfaces.OriginOf(top), top.Bounds.Size).ToWire(),
                Backdrop = top is Window window ? Backdrop.ColorOf(window) : null,
            };
            using var bitmap = await Snapshot(visual, scale);
            layer.PixelWidth = (uint)bitmap.PixelSize.Width;
            layer.PixelHeight = (uint)bitmap.PixelSize.Height;
            captured.Add(new CapturedLayer(layer, Pixels(bitmap, layer, MissingAdorners(top), scale)));
        }
        return captured;
    }

#if AVALONIA11
    private static async Task<Bitmap> Snapshot(CompositionVisual visual, double scale)
    {
        try
        {
            return await visual.Compositor.CreateCompositionVisualSnapshot(visual, scale);
        }
        catch (InvalidOperationException) when (SoftwareSnapshot.IsNeeded)
        {
            return await SoftwareSnapshot.Take(visual, scale);
        }
    }

    /// <summary>Avalonia 11 leaves adorners, such as the focus ring, out of a snapshot.</summary>
    private static List<Control> MissingAdorners(TopLevel top) => top.FindDescendantOfType<VisualLayerManager>()
        ?.GetVisualChildren().OfType<AdornerLayer>()
        .SelectMany(layer => layer.Children)
        .Where(adorner => adorner is { IsVisible: true, Bounds: { Width: >= 1, Height: >= 1 } })
        .ToList() ?? [];
#else
    private static Task<Bitmap> Snapshot(CompositionVisual visual, double scale) =>
        visual.Compositor.CreateCompositionVisualSnapshot(visual, scale);

    private static List<Control> MissingAdorners(TopLevel top) => [];
#endif

    private static void Draw(DrawingContext context, Control adorner, double scale)
    {
        if (AdornerLayer.GetAdornedElement(adorner)?.GetTransformedBounds() is not { } adorned)
            return;
        using var drawn =
            new RenderTargetBitmap(PixelSize.FromSize(adorner.Bounds.Size, scale), new Vector(96, 96) * scale);
        drawn.Render(adorner);
        using var scaled = context.PushTransform(Matrix.CreateScale(scale, scale));
        using var clipped =
            context.PushClip(AdornerLayer.GetIsClipEnabled(adorner) ? adorned.Clip : new Rect(0, 0, 1e6, 1e6));
        using var placed = context.PushTransform(adorned.Transform);
        context.DrawImage(drawn, new Rect(drawn.PixelSize.ToSize(1)), adorner.Bounds);
    }

    private static byte[] Pixels(Bitmap bitmap, Layer layer, List<Control> adorners, double scale)
    {
        if (bitmap.Format is { } format && adorners.Count == 0)
            return Copy(bitmap, format, layer);

        // Not every snapshot can be read directly, but each can be drawn.
        using var readable = new RenderTargetBitmap(bitmap.PixelSize);
        using (var context = readable.CreateDrawingContext())
        {
            var whole = new Rect(bitmap.PixelSize.ToSize(1));
            context.DrawImage(bitmap, whole, whole);
            adorners.ForEach(adorner => Draw(context, adorner, scale));
        }
        return Copy(readable, readable.Format ?? PixelFormat.Bgra8888, layer);
    }

    private static byte[] Copy(Bitmap bitmap, PixelFormat format, Layer layer)
    {
        layer.Bgra = format == PixelFormat.Bgra8888;
        var stride = bitmap.PixelSize.Width * 4;
        var pixels = GC.AllocateUninitializedArray<byte>(stride * bitmap.PixelSize.Height);
        var pin = GCHandle.Alloc(pixels, GCHandleType.Pinned);
        try
        {
            bitmap.CopyPixels(new PixelRect(bitmap.PixelSize), pin.AddrOfPinnedObject(), pixels.Length, stride);
            return pixels;
        }
        finally
        {
            pin.Free();
        }
    }
}
