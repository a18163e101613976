using System.Text.RegularExpressions;
using System.Xml;

namespace Xamine.Probe.Preview;

/// <summary>Reads the facts that the exceptions of a XAML loader hold only in their messages.</summary>
internal static class LoadErrors
{
    /// <summary>Returns the text that fills {0} in the message, or null if the format does not match.</summary>
    public static string? ArgumentOf(string format, string message)
    {
        var pattern = string.Join("(.+)", format.Split("{0}").Select(Regex.Escape));
        return Regex.Match(message, pattern).Groups[1] is { Success: true } argument ? argument.Value : null;
    }

    /// <summary>A failed cast or reflection call quotes the actual type first. .NET does not translate these.</summary>
    public static string? WrongConverterType(Exception exception) =>
        Regex.Match(exception.Message, "'([^']+)'.*ValueConverter'") is { Success: true } match
            ? match.Groups[1].Value
            : null;

    /// <summary>An <see cref="XmlException"/> appends its position to its message.</summary>
    public static string WithoutPosition(string message, Exception exception)
    {
        if (exception is not XmlException { LineNumber: > 0 } error)
            return message;
        var position = new XmlException("", null, error.LineNumber, error.LinePosition).Message;
        return message.EndsWith(position, StringComparison.Ordinal) ? message[..^position.Length] : message;
    }
}
