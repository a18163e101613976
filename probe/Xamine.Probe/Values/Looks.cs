namespace Xamine.Probe.Values;

public static class Looks
{
    /// <summary>Rounds to a hundredth of a pixel, which is quick to write and to read.</summary>
    public static Rect Area(double x, double y, double width, double height) =>
        new() { X = Round(x), Y = Round(y), Width = Round(width), Height = Round(height) };

    public static uint Argb(double alpha, byte red, byte green, byte blue) =>
        ((uint)Math.Max(0, Math.Min(255, Math.Round(alpha))) << 24) | ((uint)red << 16) | ((uint)green << 8) | blue;

    public static void Set(this Look look, Quality quality, bool on)
    {
        if (on)
            look.Qualities |= 1u << (int)quality;
    }

    /// <summary>Keeps one run of each style.</summary>
    public static List<TextRun> Runs(IEnumerable<TextRun> runs) =>
        [.. runs.GroupBy(run => Tuple.Create(run.Foreground, run.Fill, run.FontSize))
            .Select(alike => alike.First()).Take(32)];

    private static double Round(double value) => Math.Round(value * 100) / 100;
}
