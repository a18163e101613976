namespace Xamine.Deltas.Edits;

/// <summary>Roslyn makes no delta for code that has only moved, so the app's symbols keep its old lines.</summary>
internal static class MovedCode
{
    public static List<MovedLines> In(ProjectDiff diff)
    {
        var moves = new List<MovedLines>();
        var written = diff.ChangedFiles.Where(file => !file.IsGenerated).Select(file => file.Root.SyntaxTree).ToList();
        foreach (var (before, after) in diff.Kept.Where(each => written.Contains(each.After.Node.SyntaxTree)))
        {
            var file = before.Node.SyntaxTree.FilePath;
            if (after.IsType || file != after.Node.SyntaxTree.FilePath)
                continue;
            foreach (var (was, now) in LinesOf(before).Zip(LinesOf(after)))
            {
                if (moves is [.., var run] && run.File == file && run.Last <= was
                    && run.NewFirst + was == now + run.First)
                {
                    run.Last = was;
                    continue;
                }
                moves.Add(new MovedLines { File = file, First = was, Last = was, NewFirst = now });
            }
        }
        return moves.FindAll(move => move.First != move.NewFirst);
    }

    private static IEnumerable<uint> LinesOf(Declaration code)
    {
        var lines = code.Node.SyntaxTree.GetText().Lines;
        return code.Node.DescendantTokens().Select(token => (uint)lines.IndexOf(token.SpanStart) + 1);
    }
}
