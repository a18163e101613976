using System.Globalization;

namespace Awkward;

/// <summary>One control of a page that is generated from a seed. Each logs the input that it gets.</summary>
public sealed record Piece(
    string Name, Piece.Kinds Kind, double X, double Y, double Width, double Height, double Angle, double Scale)
{
    public enum Kinds
    {
        Button,
        Disabled,
        Ghost,
        Clipped,
        DisablesOnHover,
        DisablesOnPress,
        Flees,
        Intercepted,
        Solid,
        Glass,
        Frame,
        Curve,
        Ring,
        Node,
        Check,
        Field,
    }

    /// <summary>Reads the seed from a page's name, such as <c>scatter-7</c>.</summary>
    public static int SeedIn(string page) => int.Parse(page.Split('-')[1], CultureInfo.InvariantCulture);

    public static IEnumerable<Piece> Scatter(int seed)
    {
        var random = new Random(seed);
        var kinds = Enum.GetValues<Kinds>();
        for (var index = 0; index < 40; index++)
        {
            var kind = kinds[random.Next(kinds.Length)];
            var isTransformed = random.Next(3) == 0;
            yield return new Piece(
                $"{kind}{index}",
                kind,
                random.Next(-20, 460),
                random.Next(-10, 440),
                random.Next(40, 160),
                random.Next(30, 90),
                isTransformed ? random.Next(360) : 0,
                isTransformed ? random.Next(5, 16) / 10.0 : 1);
        }
    }

    /// <summary>The log is a file, so that nothing of Xamine's stands between it and the test.</summary>
    public static void Log(object? receiver) => File.AppendAllText("inputs.log", $"{receiver}\n");
}
