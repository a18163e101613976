using System.Globalization;

namespace Xamine.Probe.Values;

public static class Presenter
{
    /// <summary>Returns what a binding does to its member's value: its converter, and then its format.</summary>
    public static Func<object?, object?> Of(
        string? format, Func<object?, Type, object?>? convert, Type target, CultureInfo culture)
    {
        var pattern = format is not { Length: > 0 } ? null : format.Contains('{') ? format : $"{{0:{format}}}";
        return value =>
        {
            var converted = convert is null ? value : convert(value, pattern is null ? target : typeof(object));
            return pattern is null ? converted : string.Format(culture, pattern, converted);
        };
    }
}
