using System.Globalization;

namespace Xamine.Probe.Values;

/// <summary>Compares a member's value with the value that a binding would make of it.</summary>
public static class ValueComparison
{
    // WPF formats in the element's language, which is US English unless the app sets it.
    private static CultureInfo[] Cultures =>
        [CultureInfo.CurrentCulture, CultureInfo.InvariantCulture, new CultureInfo("en-US")];

    /// <summary>Whether a value has a text that says all there is to say of it.</summary>
    public static bool IsPlain(object? value) => value is null or string || ValueText.Scalar(value) is not null;

    public static bool AreSame(object? source, object? held)
    {
        if (ReferenceEquals(source, held) || (source is null or "" && held is null or ""))
            return true;
        if (source is null || held is null)
            return false;
        if (source.GetType() == held.GetType() || !IsPlain(source) || !IsPlain(held))
            return source.Equals(held);
        if (DayOf(source) is { } day && DayOf(held) is { } other)
            return day == other;
        return Array.Exists(Cultures, culture => HaveSameText(source, held, culture));
    }

    private static DateTime? DayOf(object value) => value switch
    {
        DateTime time => time.Date,
        DateTimeOffset time => time.Date,
        _ => null,
    };

    private static bool HaveSameText(object source, object held, CultureInfo culture)
    {
        var one = Convert.ToString(source, culture);
        var other = Convert.ToString(held, culture);
        // A float has fewer digits than the double that a slider holds.
        return one == other
            || (source is DateTime time
                && DateTime.TryParse(other, culture, DateTimeStyles.None, out var typed)
                && typed == time)
            || (source is not string
                && double.TryParse(one, NumberStyles.Any, culture, out var first)
                && double.TryParse(other, NumberStyles.Any, culture, out var second)
                && Math.Abs(first - second) <= (source is float ? Math.Abs(first) * 1e-6 : 0));
    }
}
