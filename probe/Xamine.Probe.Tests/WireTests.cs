using System.Text;
using System.Text.Json;
using Xamine.Probe.Hosting;
using Xamine.Probe.Json;
using Xamine.Probe.Transport;
using Xamine.Probe.Wire;

namespace Xamine.Probe.Tests;

public class WireTests
{
    private static string Encode(IJsonWritable value)
    {
        var writer = JsonWriter.Encode(value);
        return Encoding.UTF8.GetString(writer.Buffer, 0, writer.Length);
    }

    private static string WellFormed(string text) => Encoding.UTF8.GetString(Encoding.UTF8.GetBytes(text));

    [Fact]
    public void AnyTextIsWrittenAsValidJson() => Property.Holds(Property.AnyText, text =>
    {
        using var json = JsonDocument.Parse(Encode(new TextStep { Text = "a" + text }));
        Assert.Equal(WellFormed("a" + text), json.RootElement.GetProperty("text").GetString());
    });

    [Fact]
    public void AnyNumberReadsBack() => Property.Holds(
        Gen.OneOf(Gen.Long.Select(whole => whole % 100_000 / 100.0), Gen.Double.Where(double.IsFinite)),
        value => Assert.Equal(value, SetNumberStep.Read(new(Encode(new SetNumberStep { Value = value }))).Value));

    [Fact]
    public void AnyTextIsReadPastUnknownFields() => Property.Holds(Property.AnyText.Select(WellFormed), text =>
    {
        var json = JsonSerializer.Serialize(new { later = new[] { new { text, n = -1.5e30 } }, text });
        Assert.Equal(text, TextStep.Read(new JsonReader(json)).Text);
    });

    [Fact]
    public void NumbersSurviveTheTrip() => Property.Holds(Gen.Double, number =>
    {
        var read = Point.Read(new JsonReader(Encode(new Point { X = number })));
        Assert.Equal(double.IsFinite(number) ? number : 0, read.X);
    });

    [Fact]
    public void AnyCutRequestIsAFormatError()
    {
        var call = new InputCall { Element = 3, Steps = [new KeyStep { Key = "A", Text = "é" }] };
        var json = Encode(new Request { Id = 7, Method = call });
        Assert.Equal(json, Encode(Request.Read(new JsonReader(json))));
        for (var length = 0; length < json.Length; length++)
            Assert.Throws<FormatException>(() => Request.Read(new JsonReader(json[..length])));
    }

    [Fact]
    public void DeepNestingNeedsNoStack()
    {
        var nested = new string('[', 1_000_000) + new string(']', 1_000_000);
        Assert.Equal(7u, Request.Read(new JsonReader($"{{\"x\":{nested},\"id\":7}}")).Id);
    }

    [Fact]
    public void ALargeAttachmentTravelsInFramesWithinTheLimit()
    {
        using var stream = new MemoryStream();
        var frames = new FrameStream(stream);
        frames.WriteReply(new ReplyHeader(), new Reply(new Done(), [new byte[Protocol.MaxFrameBytes + 5]]));
        stream.Position = 0;
        var lengths = Enumerable.Range(0, 5).Select(_ => frames.Read(Protocol.MaxFrameBytes)?.Length).ToList();
        Assert.Equal([2, Protocol.MaxFrameBytes, 5, null], lengths.Skip(1));
    }
}
