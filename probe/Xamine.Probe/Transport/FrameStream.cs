using Xamine.Probe.Hosting;
using Xamine.Probe.Json;

namespace Xamine.Probe.Transport;

/// <summary>Frames of a 4-byte little-endian length and that many bytes.</summary>
internal sealed class FrameStream(Stream stream)
{
    private const int SmallReplyBytes = 16 * 1024;
    private readonly object _writing = new();

    /// <summary>Returns null at the end of the stream, and for a frame over the limit.</summary>
    public byte[]? Read(int limit)
    {
        if (ReadExactly(4) is not { } prefix)
            return null;
        var length = (uint)(prefix[0] | prefix[1] << 8 | prefix[2] << 16 | prefix[3] << 24);
        return length <= limit ? ReadExactly((int)length) : null;
    }

    public void WriteReply(ReplyHeader header, Reply? reply)
    {
        var body = reply is null ? new JsonWriter() : JsonWriter.Encode(reply.Body);
        var attachment = reply?.Attachment ?? [];
        header.BodyBytes = (uint)body.Length;
        foreach (var part in attachment)
            header.AttachmentBytes += (uint)part.Length;
        var head = JsonWriter.Encode(header);

        lock (_writing)
        {
            // A small reply goes in one write, so that the client wakes once.
            var buffer = header.BodyBytes + header.AttachmentBytes < SmallReplyBytes ? new MemoryStream() : null;
            var target = buffer ?? stream;
            WriteFrames(target, head.Buffer, head.Length);
            WriteFrames(target, body.Buffer, body.Length);
            foreach (var part in attachment)
                WriteFrames(target, part, part.Length);
            buffer?.WriteTo(stream);
        }
        body.Release();
    }

    private static void WriteFrames(Stream target, byte[] bytes, int count)
    {
        for (var start = 0; start < count; start += Protocol.MaxFrameBytes)
        {
            var length = Math.Min(Protocol.MaxFrameBytes, count - start);
            target.Write([(byte)length, (byte)(length >> 8), (byte)(length >> 16), (byte)(length >> 24)], 0, 4);
            target.Write(bytes, start, length);
        }
    }

    private byte[]? ReadExactly(int length)
    {
        var bytes = new byte[length];
        for (var filled = 0; filled < length;)
        {
            var count = stream.Read(bytes, filled, length - filled);
            if (count == 0)
                return null;
            filled += count;
        }
        return bytes;
    }
}
