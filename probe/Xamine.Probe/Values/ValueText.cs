using System.Collections;
using System.Globalization;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Values;

/// <summary>Turns values into text by a fixed table. An app's ToString may be slow, throw, or print a secret.</summary>
public static class ValueText
{
    private const int MaxLength = 4_000;
    private const int MaxComparedLength = 1_000_000;

    /// <summary>Returns null for a value that the table does not know.</summary>
    public static string? Scalar(object value) => value switch
    {
        string text => Cut(text),
        bool flag => flag ? "True" : "False",
        char c => c == '\0' ? "" : c.ToString(),
        Enum choice => choice.ToString(),
        DateTime time =>
            time.ToString(time.TimeOfDay == TimeSpan.Zero ? "yyyy-MM-dd" : "s", CultureInfo.InvariantCulture),
        DateTimeOffset time => time.ToString("yyyy-MM-ddTHH:mm:sszzz", CultureInfo.InvariantCulture),
        Uri { IsAbsoluteUri: true, UserInfo.Length: > 0 } uri =>
            Cut(uri.ToString().Replace(uri.UserInfo, Protocol.Redacted)),
        Uri uri => Cut(uri.OriginalString),
        Type type => TypeNames.Display(type),
        Pending => "(pending)",
        IFormattable number when number.GetType().Assembly == typeof(int).Assembly =>
            number.ToString(null, CultureInfo.InvariantCulture),
        _ => null,
    };

    /// <summary>Returns a scalar's text, or else the value's type in braces.</summary>
    public static string Describe(object value) => Scalar(value) ?? value switch
    {
        ICollection items => $"{{{TypeNames.Display(value.GetType())}, {items.Count} items}}",
        _ => $"{{{TypeNames.Display(value.GetType())}}}",
    };

    /// <summary>Returns null for empty text.</summary>
    public static DateTime? ParseDate(string text) => Parse(text, ["yyyy-MM-dd"], "a date such as 2030-12-31");

    /// <summary>Returns null for empty text.</summary>
    public static TimeSpan? ParseTime(string text) =>
        Parse(text, ["H:mm", "H:mm:ss"], "a time such as 17:45")?.TimeOfDay;

    public static string WithOpacity(string color, double opacity) =>
        opacity >= 1 ? color : FormattableString.Invariant($"{color} (opacity {opacity:0.###})");

    /// <summary>Returns the text that comparisons see, which is far longer than any reply shows.</summary>
    public static string Whole(string text) => Cut(text, MaxComparedLength);

    /// <summary>The message that a field shows for an error.</summary>
    public static string OfValidationError(object? error) => Cut(error switch
    {
        string text => text,
        Exception exception => exception.Message,
        _ when error?.GetType().FullName == "System.ComponentModel.DataAnnotations.ValidationResult" =>
            error.ToString() ?? "",
        _ => "invalid",
    });

    /// <summary>Shortens text without splitting a surrogate pair.</summary>
    public static string Cut(string text, int length = MaxLength) =>
        text.Length <= length ? text : text.Remove(char.IsHighSurrogate(text[length - 1]) ? length - 1 : length) + "…";

    /// <summary>Takes out the underscore that marks an access key, as the frameworks draw it.</summary>
    public static string WithoutAccessKey(string text)
    {
        var marker = text.Replace("__", "  ").IndexOf('_');
        return (marker >= 0 && marker < text.Length - 1 ? text.Remove(marker, 1) : text).Replace("__", "_");
    }

    // The name is compared, because the core does not reference the assembly that declares ICommand.
    internal static bool IsCommand(Type type) =>
        type.GetInterfaces().Concat([type]).Any(candidate => candidate.FullName == "System.Windows.Input.ICommand");

    private static DateTime? Parse(string text, string[] formats, string example)
    {
        if (text.Length == 0)
            return null;
        return DateTime.TryParseExact(text, formats, CultureInfo.InvariantCulture, DateTimeStyles.None, out var date)
            ? date
            : throw new ProbeException(ErrorCode.InvalidArgument, $"it takes {example}");
    }
}
