namespace Xamine.Probe.AvaloniaUi;

internal static class WireGeometry
{
    public static Wire.Point ToWire(this Point point) => new() { X = point.X, Y = point.Y };

    public static Wire.Size ToWire(this Size size) => new() { Width = size.Width, Height = size.Height };

    public static Wire.Rect ToWire(this Rect rect) =>
        new() { X = rect.X, Y = rect.Y, Width = rect.Width, Height = rect.Height };

    public static Point ToAvalonia(this Wire.Point point) => new(point.X, point.Y);
}
