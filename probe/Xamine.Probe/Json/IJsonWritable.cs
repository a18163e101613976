namespace Xamine.Probe.Json;

public interface IJsonWritable
{
    void Write(JsonWriter writer);
}
