using System.Globalization;
using System.Text.RegularExpressions;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Experiments;

/// <summary>Parses text into values of one type. The app's own converters are never used.</summary>
public sealed class ValueKind(Type type, string format, Func<string, object> parse)
{
    public const string BrushFormat = "a colour such as Red, #0066FF or #800066FF";
    public const string ThicknessFormat = "1, 2 or 4 numbers, such as 8 or 8,4 or 8,4,8,0";
    public const string CornersFormat = "1 or 4 numbers, such as 6 or 6,6,0,0";
    public const string GridLengthFormat = "Auto, a share such as 2*, or a number";
    public const string PointFormat = "X,Y";
    public const string SizeFormat = "WIDTH,HEIGHT";
    public const string RectFormat = "X,Y,WIDTH,HEIGHT";

    private const string Null = "{x:Null}";
    private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

    private static readonly ValueKind[] Simple =
    [
        new(typeof(string), "any text", text => text),
        new(typeof(bool), "True or False", text => bool.Parse(text)),
        new(typeof(int), "a whole number", text => int.Parse(text, NumberStyles.Integer, Invariant)),
        new(typeof(long), "a whole number", text => long.Parse(text, NumberStyles.Integer, Invariant)),
        new(typeof(double), "a number such as 12.5, or Auto for a width or height", text => Number(text)),
        new(typeof(float), "a number such as 12.5", text => (float)Number(text)),
        new(typeof(decimal), "a number such as 12.5", text => decimal.Parse(text, NumberStyles.Float, Invariant)),
    ];

    public Type Type { get; } = type;

    /// <summary>Returns null for a type that cannot be made from text.</summary>
    internal static ValueKind? Of(Type declared, IEnumerable<ValueKind> frameworks)
    {
        var type = Nullable.GetUnderlyingType(declared) ?? declared;
        return type.IsEnum
            ? new ValueKind(type, "one of " + string.Join(", ", Enum.GetNames(type)), text => Choice(type, text))
            : Simple.Concat(frameworks).FirstOrDefault(kind => kind.Type.IsAssignableFrom(type));
    }

    internal bool CanRead(string text)
    {
        try
        {
            Read(text, Type);
            return true;
        }
        catch (ProbeException)
        {
            return false;
        }
    }

    internal object? Read(string text, Type declared)
    {
        if (text == Null && (!declared.IsValueType || Nullable.GetUnderlyingType(declared) is not null))
            return null;
        try
        {
            // Layout cannot recover from a margin or corner that is not a number.
            if (Type != typeof(string) && Type != typeof(double) && !Type.IsEnum
                && Regex.IsMatch(text, "NaN|Infinity|∞", RegexOptions.IgnoreCase))
            {
                throw new FormatException();
            }
            return parse(Type == typeof(string) ? text : text.Trim());
        }
        catch (Exception exception) when (exception is not OutOfMemoryException)
        {
            throw new ProbeException(
                ErrorCode.TypeConversionFailed,
                $"'{Values.ValueText.Cut(text, 60)}' is not a valid {TypeNames.Display(Type)}: expected {format}");
        }
    }

    private static double Number(string text) =>
        text.Equals("Auto", StringComparison.OrdinalIgnoreCase)
            ? double.NaN
            : double.Parse(text, NumberStyles.Float, Invariant);

    // Enum.Parse would accept a number that is not a member.
    private static object Choice(Type type, string text) =>
        text.Split(',').All(part => part.Trim() is { Length: > 0 } name && char.IsLetter(name[0]))
        && (!text.Contains(',') || type.IsDefined(typeof(FlagsAttribute), false))
            ? Enum.Parse(type, text, ignoreCase: true)
            : throw new FormatException();
}
