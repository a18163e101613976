using System.Globalization;
using Xamine.Probe.Diagnostics;

namespace Xamine.Probe.Values;

/// <summary>One piece of text that a list shows for each item.</summary>
/// <param name="header">The column's name.</param>
/// <param name="path">The path from the item. An empty path means the item itself.</param>
/// <param name="present">The binding's converter and format, when it has them.</param>
public sealed class ItemColumn(string header, string path, Func<object?, object?>? present = null)
{
    private readonly MemberPath _path = new(path);

    public string Header { get; } = header;

    /// <summary>Creates the column of a binding, with its format and its converter.</summary>
    public static ItemColumn Bound(
        string? header, string path, string? format, Func<object?, Type, object?>? convert) =>
        new(
            header is { Length: > 0 } ? header : path.Length > 0 ? path : "Item",
            path,
            Presenter.Of(format, convert, typeof(string), CultureInfo.CurrentCulture));

    /// <summary>Guesses columns when no row shows them: the item's simple properties, or the item itself.</summary>
    public static List<ItemColumn> Guess(object item)
    {
        var columns = ValueText.Scalar(item) is not null ? [] : MemberPath.ReadableProperties(item.GetType())
            .Where(property => property.PropertyType == typeof(string) || property.PropertyType.IsValueType)
            .Take(8)
            .Select(property => new ItemColumn(property.Name, property.Name))
            .ToList();
        return columns.Count > 0 ? columns : [new ItemColumn("Item", "")];
    }

    /// <summary>Reads a cell. A getter that throws fails only that cell.</summary>
    public string Read(object? item, Secrets secrets, bool inSecret)
    {
        if (item is null)
            return "";
        var type = _path.DeclaredType(item.GetType()) ?? typeof(object);
        if (inSecret || secrets.IsSecret(path, type) || secrets.IsGuarded(item, path))
            return Protocol.Redacted;
        try
        {
            var value = _path.Read(item);
            if (present is null)
                return value is null ? "" : ValueText.Describe(value);

            // This is the text that the list itself would draw, so the app's ToString is in order here.
            var text = Convert.ToString(present(value), CultureInfo.CurrentCulture) ?? "";
            return SecretText.IsIn(text, SecretText.Inside(value, secrets)) ? Protocol.Redacted : ValueText.Cut(text);
        }
        catch (MissingMemberException missing)
        {
            return $"<{missing.Message}>";
        }
        catch (Exception exception)
        {
            return secrets.Scrub($"<{ExceptionFacts.Summary(exception)}>");
        }
    }
}
