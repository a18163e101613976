using System.Globalization;

namespace Xamine.Probe.Json;

/// <summary>Writes UTF-8 JSON. .NET Framework lacks System.Text.Json, and a self-contained app may too.</summary>
public sealed class JsonWriter
{
    private const string Hex = "0123456789abcdef";
    private const int LargeBytes = 64 * 1024;
    private static WeakReference<byte[]>? _spare;
    private byte[] _buffer = new byte[256];
    private int _length;
    private bool _needsComma;

    internal byte[] Buffer => _buffer;

    internal int Length => _length;

    public static JsonWriter Encode(IJsonWritable value)
    {
        var writer = new JsonWriter();
        value.Write(writer);
        return writer;
    }

    /// <summary>Keeps the buffer for the next large reply, until it is garbage collected.</summary>
    internal void Release()
    {
        if (_buffer.Length >= LargeBytes)
            Volatile.Write(ref _spare, new WeakReference<byte[]>(_buffer));
        _buffer = [];
    }

    public void StartObject() => Open('{');

    public void EndObject() => Close('}');

    public void List<T>(List<T> items, Action<JsonWriter, T> writeItem)
    {
        Open('[');
        foreach (var item in items)
            writeItem(this, item);
        Close(']');
    }

    /// <summary>The keys are the wire's own, and need no escapes.</summary>
    public JsonWriter Key(string key)
    {
        StartValue(key.Length + 3);
        var buffer = _buffer;
        var at = _length;
        buffer[at++] = (byte)'"';
        foreach (var c in key)
            buffer[at++] = (byte)c;
        buffer[at++] = (byte)'"';
        buffer[at++] = (byte)':';
        _length = at;
        _needsComma = false;
        return this;
    }

    public void Value(bool value) => Literal(value ? "true" : "false");

    /// <summary>JSON has no NaN or infinity. Layout uses both for "not set", so they become zero.</summary>
    public void Value(double value)
    {
        // Nearly every length is a whole number of hundredths, and the general formatter is slow.
        var hundredths = Math.Round(value * 100);
        if (hundredths is not (>= 0 and < 1e12) || hundredths / 100 != value)
        {
            var isFinite = !double.IsNaN(value) && !double.IsInfinity(value);
            Literal(isFinite ? value.ToString("R", CultureInfo.InvariantCulture) : "0");
            return;
        }
        Value((ulong)hundredths / 100);
        if ((ulong)hundredths % 100 is > 0 and var fraction)
        {
            Reserve(3);
            Put('.');
            Put((char)('0' + fraction / 10));
            Put((char)('0' + fraction % 10));
        }
    }

    public void Value(ulong value)
    {
        StartValue(20);
        var end = _length + 1;
        for (var rest = value; rest >= 10; rest /= 10)
            end++;
        for (var at = end - 1; at >= _length; at--, value /= 10)
            _buffer[at] = (byte)('0' + value % 10);
        _length = end;
    }

    public void Value(string value)
    {
        StartValue(value.Length * 6 + 3);
        Put('"');
        for (var i = 0; i < value.Length; i++)
        {
            var c = value[i];
            if (c is >= ' ' and < '\x80' and not '"' and not '\\')
            {
                Put(c);
            }
            else if (char.IsHighSurrogate(c) && i + 1 < value.Length && char.IsLowSurrogate(value[i + 1]))
            {
                Escape(c);
                Escape(value[++i]);
            }
            else
            {
                // Half a surrogate pair is not valid JSON.
                Escape(char.IsSurrogate(c) ? '\uFFFD' : c);
            }
        }
        Put('"');
    }

    private void Escape(char c)
    {
        Put('\\');
        Put('u');
        for (var shift = 12; shift >= 0; shift -= 4)
            Put(Hex[(c >> shift) & 15]);
    }

    private void Literal(string text)
    {
        StartValue(text.Length);
        foreach (var c in text)
            Put(c);
    }

    private void Open(char bracket)
    {
        StartValue(1);
        Put(bracket);
        _needsComma = false;
    }

    private void Close(char bracket)
    {
        Reserve(1);
        Put(bracket);
        _needsComma = true;
    }

    private void StartValue(int bytes)
    {
        Reserve(bytes + 1);
        if (_needsComma)
            Put(',');
        _needsComma = true;
    }

    private void Reserve(int bytes)
    {
        if (_length + bytes > _buffer.Length)
            Grow(Math.Max(_buffer.Length * 2, _length + bytes));
    }

    /// <summary>Each new large array brings the app nearer to a full collection.</summary>
    private void Grow(int size)
    {
        var spare = size >= LargeBytes ? Interlocked.Exchange(ref _spare, null) : null;
        var grown = spare is not null && spare.TryGetTarget(out var used) && used.Length >= size
            ? used
            : new byte[size];
        Array.Copy(_buffer, grown, _length);
        _buffer = grown;
    }

    private void Put(char c) => _buffer[_length++] = (byte)c;
}
