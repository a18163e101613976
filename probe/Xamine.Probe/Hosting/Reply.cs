using Xamine.Probe.Json;

namespace Xamine.Probe.Hosting;

public sealed class Reply(IJsonWritable body, IReadOnlyList<byte[]>? attachment = null)
{
    public IJsonWritable Body { get; } = body;

    public IReadOnlyList<byte[]> Attachment { get; } = attachment ?? [];
}
