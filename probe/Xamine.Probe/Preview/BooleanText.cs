using System.Text.Json;
using System.Text.Json.Serialization;

namespace Xamine.Probe.Preview;

/// <summary>Reads true and false from text in any letter case, since design data has every value as text.</summary>
internal sealed class BooleanText : JsonConverter<bool>
{
    public override bool Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
    {
        if (reader.TokenType != JsonTokenType.String)
            return reader.GetBoolean();
        return bool.TryParse(reader.GetString(), out var value) ? value : throw new JsonException();
    }

    public override void Write(Utf8JsonWriter writer, bool value, JsonSerializerOptions options) =>
        writer.WriteBooleanValue(value);
}
