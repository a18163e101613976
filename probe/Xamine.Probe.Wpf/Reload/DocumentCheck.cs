using System.Xaml;
using Xamine.Probe.Wpf.Preview;

namespace Xamine.Probe.Wpf.Reload;

/// <summary>Finds the errors that WPF's build would, which its run-time reader meets only in an instance.</summary>
internal static class DocumentCheck
{
    private static readonly Type[] CheckedTypes =
    [
        typeof(Brush), typeof(Color), typeof(Thickness), typeof(CornerRadius), typeof(GridLength), typeof(FontWeight),
        typeof(FontStyle), typeof(double), typeof(int), typeof(bool), typeof(bool?),
    ];

    public static void Run(XamlDocument document, Type? viewClass)
    {
        using var reader = Documents.Read(document, document.Text);
        XamlMember? member = null;
        while (Read(reader))
        {
            var error = reader.NodeType switch
            {
                XamlNodeType.StartObject when reader.Type.IsUnknown =>
                    $"The type '{reader.Type.Name}' does not exist in '{reader.Type.PreferredXamlNamespace}'.",
                XamlNodeType.StartMember when reader.Member == XamlLanguage.UnknownContent =>
                    "This element cannot have content.",
                XamlNodeType.StartMember when reader.Member.IsUnknown && !reader.Member.IsDirective =>
                    $"'{reader.Member.DeclaringType?.Name}' has no member '{reader.Member.Name}'.",
                XamlNodeType.Value when member is not null && reader.Value is string text =>
                    ErrorIn(member, text, viewClass),
                _ => null,
            };
            if (error is not null)
                throw new System.Windows.Markup.XamlParseException(error, reader.LineNumber, reader.LinePosition);
            member = reader.NodeType == XamlNodeType.StartMember ? reader.Member : null;
        }
    }

    private static string? ErrorIn(XamlMember member, string text, Type? viewClass)
    {
        if (member.IsEvent || member.Type.UnderlyingType == typeof(Delegate))
        {
            return viewClass is null || Probe.Reload.ClrMember.HasMethod(viewClass, text.Trim())
                ? null
                : $"'{viewClass.Name}' has no method '{text}'.";
        }
        // The converters of other types may need a context, or be the app's own code.
        if (member.Type.UnderlyingType is { } type && (type.IsEnum || CheckedTypes.Contains(type))
            && member.TypeConverter is { ConverterType: { } converterType } converter
            && converterType.Namespace?.StartsWith("System", StringComparison.Ordinal) == true)
        {
            try
            {
                converter.ConverterInstance.ConvertFromInvariantString(text);
            }
            catch (Exception)
            {
                return $"'{text}' is not a valid value for '{member.Name}'.";
            }
        }
        return null;
    }

    private static bool Read(XamlXmlReader reader)
    {
        try
        {
            return reader.Read();
        }
        catch (XamlException error)
        {
            var (line, column) = error.LineNumber > 0
                ? (error.LineNumber, error.LinePosition)
                : (reader.LineNumber, reader.LinePosition);
            throw new System.Windows.Markup.XamlParseException(error.Message, line, column);
        }
    }
}
