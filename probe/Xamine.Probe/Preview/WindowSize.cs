namespace Xamine.Probe.Preview;

/// <summary>Chooses a preview's width or height: the requested one, the view's own, or else a default.</summary>
public static class WindowSize
{
    public static double Width(ShowCall request, double own, bool fitsContent) =>
        request.Width ?? OwnOr(800, own, fitsContent);

    public static double Height(ShowCall request, double own, bool fitsContent) =>
        request.Height ?? OwnOr(600, own, fitsContent);

    private static double OwnOr(double usual, double own, bool fitsContent) =>
        double.IsNaN(own) && !fitsContent ? usual : own;
}
