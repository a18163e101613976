namespace Xamine.Probe.Values;

public static class GridTracks
{
    /// <summary>A grid with no definitions has one track, and an index past the end means the last.</summary>
    public static GridTrack Of<T>(
        IList<T> tracks, int index, int span, double whole, Func<T, string> definition, Func<T, double> size)
    {
        if (tracks.Count == 0)
            return new GridTrack { Definition = "*", Size = whole };
        var first = Math.Min(index, tracks.Count - 1);
        return new GridTrack
        {
            Index = (uint)first,
            Definition = definition(tracks[first]),
            Size = tracks.Skip(first).Take(span).Sum(size),
        };
    }
}
