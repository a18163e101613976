using System.Globalization;
using System.Text;

namespace Xamine.Probe.Json;

/// <summary>Reads JSON for the generated wire types. Bad input throws <see cref="FormatException"/>.</summary>
public sealed class JsonReader(string json)
{
    private int _at;

    /// <summary>Reads input that may hold the token, and then wipes the input from memory.</summary>
    internal static T ReadAndWipe<T>(byte[] bytes, Func<JsonReader, T> read)
    {
        var text = Encoding.UTF8.GetString(bytes);
        try
        {
            return read(new JsonReader(text));
        }
        finally
        {
            Array.Clear(bytes, 0, bytes.Length);
            Hosting.Token.Wipe(text);
        }
    }

    public void StartObject() => Expect('{');

    /// <summary>The next key whose value is not null; null at the end of the object.</summary>
    public string? NextKey()
    {
        while (!TryTake('}'))
        {
            TryTake(',');
            var key = ReadString();
            Expect(':');
            if (Peek() != 'n')
                return key;
            ReadWord();
        }
        return null;
    }

    public List<T> ReadList<T>(Func<JsonReader, T?> readItem)
    {
        var items = new List<T>();
        Expect('[');
        while (!TryTake(']'))
        {
            TryTake(',');
            items.Add(readItem(this) ?? throw Bad("an item that this probe knows"));
        }
        return items;
    }

    public bool ReadBool() => ReadWord() switch
    {
        "true" => true,
        "false" => false,
        _ => throw Bad("true or false"),
    };

    public uint ReadUInt32() =>
        uint.TryParse(ReadWord(), NumberStyles.None, CultureInfo.InvariantCulture, out var value)
            ? value
            : throw Bad("a count");

    public ulong ReadUInt64() =>
        ulong.TryParse(ReadWord(), NumberStyles.None, CultureInfo.InvariantCulture, out var value)
            ? value
            : throw Bad("a count");

    public double ReadDouble() =>
        double.TryParse(ReadWord(), NumberStyles.Float, CultureInfo.InvariantCulture, out var value)
            ? value
            : throw Bad("a number");

    public int ReadOneOf(string[] names) =>
        Array.IndexOf(names, ReadString()) is >= 0 and var index ? index : throw Bad(string.Join(" or ", names));

    public string ReadString()
    {
        Expect('"');
        // A StringBuilder would leave a copy of the text in memory.
        var start = _at;
        if (json.IndexOfAny(['"', '\\'], start) is >= 0 and var end && json[end] == '"')
        {
            _at = end + 1;
            return json.Substring(start, end - start);
        }

        var text = new StringBuilder();
        for (var c = Take(); c != '"'; c = Take())
            text.Append(c == '\\' ? ReadEscape() : c);
        return text.ToString();
    }

    /// <summary>Counts brackets, so that no nesting can overflow the app's stack.</summary>
    public void Skip()
    {
        var depth = 0;
        do
        {
            var next = Peek();
            if (next == '"')
                ReadString();
            else if (next is '{' or '[' or '}' or ']' or ',' or ':')
                depth += Take() switch { '{' or '[' => 1, '}' or ']' => -1, _ => 0 };
            else
                ReadWord();
        }
        while (depth > 0);
    }

    private char ReadEscape()
    {
        var c = Take();
        if (c != 'u')
            return "\"\\/bfnrt".IndexOf(c) is >= 0 and var index ? "\"\\/\b\f\n\r\t"[index] : throw Bad("an escape");
        var digits = new string([Take(), Take(), Take(), Take()]);
        return ushort.TryParse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out var unit)
            ? (char)unit
            : throw Bad("four hex digits");
    }

    private string ReadWord()
    {
        Peek();
        var start = _at;
        while (_at < json.Length && (char.IsLetterOrDigit(json[_at]) || json[_at] is '-' or '+' or '.'))
            _at++;
        return _at > start ? json.Substring(start, _at - start) : throw Bad("a value");
    }

    private void Expect(char c)
    {
        if (!TryTake(c))
            throw Bad($"'{c}'");
    }

    private bool TryTake(char c)
    {
        if (Peek() != c)
            return false;
        _at++;
        return true;
    }

    private char Peek()
    {
        while (_at < json.Length && char.IsWhiteSpace(json[_at]))
            _at++;
        return _at < json.Length ? json[_at] : throw Bad("more");
    }

    private char Take() => _at < json.Length ? json[_at++] : throw Bad("more");

    private FormatException Bad(string expected) => new($"expected {expected} at character {_at}");
}
