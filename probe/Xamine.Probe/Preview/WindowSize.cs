namespace Xamine.Probe.Preview;

/// <summary>A side of a preview's window: the one asked for, or the view's own, or else the usual one unless the content decides.</summary>
public static class WindowSize
{
    public static double Width(ShowCall request, double own, bool fitsContent) => request.Width ?? OwnOr(800, own, fitsContent);

    public static double Height(ShowCall request, double own, bool fitsContent) => request.Height ?? OwnOr(600, own, fitsContent);

    private static double OwnOr(double usual, double own, bool fitsContent) => double.IsNaN(own) && !fitsContent ? usual : own;
}
