namespace Xamine.Probe.Adapters;

public sealed class CapturedLayer(Layer layer, byte[] pixels)
{
    public Layer Layer { get; } = layer;

    public byte[] Pixels { get; } = pixels;
}
