namespace Xamine.Probe.Observation;

internal static class Bytes
{
    public static bool AreSame(byte[] one, byte[] other, int start, int count) =>
#if NET
        one.AsSpan(start, count).SequenceEqual(other.AsSpan(start, count));
#else
        new ArraySegment<byte>(one, start, count).SequenceEqual(new ArraySegment<byte>(other, start, count));
#endif
}
