using Xamine.Probe.Adapters;

namespace Xamine.Probe.Observation;

/// <summary>Finds where two pictures of a layer differ. Only the areas leave the app, and no pixel does.</summary>
internal static class PixelDiff
{
    private const int Tile = 4;

    /// <summary>Lists the changed runs of tiles, a row at a time. The pictures have one pixel to a unit.</summary>
    public static IEnumerable<Rect> Between(CapturedLayer? before, CapturedLayer after)
    {
        var bounds = after.Layer.Bounds;
        var width = (int)after.Layer.PixelWidth;
        var height = (int)after.Layer.PixelHeight;
        if (before is null || before.Layer.PixelWidth != width || before.Layer.PixelHeight != height)
        {
            yield return bounds;
            yield break;
        }
        bool Differs(int left, int top, int across) =>
            Enumerable.Range(top, Math.Min(Tile, height - top)).Any(
                row => !Bytes.AreSame(before.Pixels, after.Pixels, ((row * width) + left) * 4, across * 4));
        for (var top = 0; top < height; top += Tile)
        {
            if (!Differs(0, top, width))
                continue;
            for (var left = 0; left < width; left += Tile)
            {
                var start = left;
                while (left < width && Differs(left, top, Math.Min(Tile, width - left)))
                    left += Tile;
                if (left > start)
                {
                    yield return
                        new Rect { X = bounds.X + start, Y = bounds.Y + top, Width = left - start, Height = Tile };
                }
            }
        }
    }
}
