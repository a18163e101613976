#if AVALONIA11
using Avalonia.Media.Imaging;
using Avalonia.Rendering.Composition;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Without a GPU, Avalonia 11.2.0 and 11.2.1 throw when they are asked for a snapshot.</summary>
internal static class SoftwareSnapshot
{
    public static bool IsNeeded => typeof(Compositor).Assembly.GetName().Version < new Version(11, 2, 2);

    public static async Task<Bitmap> Take(CompositionVisual visual, double scale)
    {
        var bitmap = new RenderTargetBitmap(PixelSize.FromSize(new Size(visual.Size.X, visual.Size.Y), scale));
        await Internals.AfterNextFrame(visual.Compositor, () =>
        {
            using var context = bitmap.CreateDrawingContext();
            Internals.DrawAsCompositor(visual, context, Matrix.CreateScale(scale, scale));
        });
        return bitmap;
    }
}
#endif
