using System.Diagnostics;

namespace Awkward;

/// <summary>Puts into words what a pointer did on a card.</summary>
public sealed class Pad
{
    private readonly Stopwatch _held = new();
    private double _x;
    private double _y;

    public bool IsDown => _held.IsRunning;

    public static string OfPath(string? path) => path is null ? "no path"
        : File.Exists(path) ? $"file {Path.GetFileName(path)}"
        : Directory.Exists(path) ? $"folder {Path.GetFileName(path)}"
        : Directory.Exists(Path.GetDirectoryName(path)) ? $"missing {Path.GetFileName(path)}"
        : "missing folder";

    public void Press(double x, double y)
    {
        (_x, _y) = (x, y);
        _held.Restart();
    }

    public string Release(double x, double y, bool isOverColumn, string keys)
    {
        _held.Stop();
        var (across, down) = (Math.Round(x - _x), Math.Round(y - _y));
        var what = isOverColumn ? "dropped"
            : across != 0 || down != 0 ? $"moved {across + 0.0},{down + 0.0}"
            : _held.ElapsedMilliseconds >= 700 ? "held"
            : "tapped";
        return keys == "None" ? what : $"{what} with {keys}";
    }

    public string Cancel()
    {
        _held.Stop();
        return "cancelled";
    }
}
