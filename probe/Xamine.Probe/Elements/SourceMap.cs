namespace Xamine.Probe.Elements;

/// <summary>
/// Turns the position at which an object was made into the one that its markup has now. A reload gives its documents
/// a tag with its number, so that each position says which text it is from.
/// </summary>
public static class SourceMap
{
    private const char TagStart = '~';
    private static volatile Move[] _moves = [];

    /// <summary>The number of reloads so far.</summary>
    internal static int Generation { get; private set; }

    /// <summary>Returns the end of a file's name that is its tag, or an empty text.</summary>
    public static string TagOf(string file) =>
        file.LastIndexOf(TagStart) is >= 0 and var at && int.TryParse(file.Remove(0, at + 1), out _)
            ? file.Remove(0, at)
            : "";

    public static string WithoutTag(string file) => TagOf(file) is { Length: > 0 } tag
        ? file.Remove(file.Length - tag.Length)
        : file;

    public static SourcePosition Current(SourcePosition made)
    {
        var tag = TagOf(made.File);
        var generation = int.TryParse(tag.TrimStart(TagStart), out var number) ? number : 0;
        made.File = WithoutTag(made.File);
        if (_moves is not { Length: > 0 } moves)
            return made;
        var file = Comparable(made.File);
        foreach (var move in moves)
        {
            if (move.Generation > generation && move.IsOf(file))
                move.Apply(made);
        }
        return made;
    }

    internal static string Tagged(string file, int generation) => $"{file}{TagStart}{generation}";

    internal static void Advance(IEnumerable<FileMoves> files)
    {
        Generation++;
        _moves = [.. _moves, .. files.Select(each => new Move(Generation, Comparable(each.File), each.Shifts))];
    }

    // WPF names its files in lower case.
    private static string Comparable(string file) => file.Replace('\\', '/').ToUpperInvariant();

    private sealed class Move(int generation, string file, List<PositionShift> shifts)
    {
        private static readonly Comparer<PositionShift> ByOldPosition = Comparer<PositionShift>.Create((one, other) =>
            one.Line == other.Line ? one.Column.CompareTo(other.Column) : one.Line.CompareTo(other.Line));

        public int Generation => generation;

        /// <summary>Without symbols, WPF knows only a file's path in its project.</summary>
        public bool IsOf(string other) => file.EndsWith(other, StringComparison.Ordinal)
            && (file.Length == other.Length || other.FirstOrDefault() == '/'
                || file[file.Length - other.Length - 1] == '/');

        public void Apply(SourcePosition position)
        {
            var wanted = new PositionShift { Line = position.Line, Column = position.Column };
            var index = shifts.BinarySearch(wanted, ByOldPosition);
            if ((index >= 0 ? index : ~index - 1) is not (>= 0 and var nearest))
                return;
            var shift = shifts[nearest];
            if (position.Line == shift.Line)
                position.Column = position.Column - shift.Column + shift.NewColumn;
            position.Line = position.Line - shift.Line + shift.NewLine;
        }
    }
}
