using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Text;

namespace Xamine.Deltas.Edits;

/// <summary>Changes that are compiled into a delta, and never reach the user's files.</summary>
internal sealed class Rewrites
{
    private readonly Dictionary<DocumentId, (SourceFile File, HashSet<TextChange> Changes)> _files = [];

    public IEnumerable<SourceFile> Files => _files.Values.Select(each => each.File);

    public void Replace(SourceFile file, TextSpan span, string text)
    {
        _files.TryAdd(file.Document.Id, (file, []));
        _files[file.Document.Id].Changes.Add(new TextChange(span, text));
    }

    public void Insert(SourceFile file, int position, string text) => Replace(file, new TextSpan(position, 0), text);

    /// <summary>Returns the text of a node, with the changes that lie in it so far.</summary>
    public string TextOf(SourceFile file, SyntaxNode node)
    {
        var changes = _files.GetValueOrDefault(file.Document.Id).Changes ?? [];
        var inside = changes.Where(each => node.Span.Contains(each.Span)).Select(each =>
            new TextChange(new TextSpan(each.Span.Start - node.SpanStart, each.Span.Length), each.NewText!));
        return SourceText.From(node.ToString()).WithChanges(InOrder(inside)).ToString();
    }

    public Solution ApplyTo(Solution solution)
    {
        var generated = new List<(Document, SourceText)>();
        foreach (var (file, changes) in _files.Values)
        {
            var text = file.Root.SyntaxTree.GetText().WithChanges(InOrder(changes));
            if (file.IsGenerated)
                generated.Add((file.Document, text));
            else
                solution = solution.WithDocumentText(file.Document.Id, text);
        }
        return generated.Count == 0 ? solution : Emit.GeneratedDocuments.Replace(solution, generated);
    }

    /// <summary>A change within one that replaces more is dropped.</summary>
    private static IEnumerable<TextChange> InOrder(IEnumerable<TextChange> changes)
    {
        var end = 0;
        foreach (var change in changes.OrderBy(each => each.Span.Start).ThenBy(each => each.Span.Length))
        {
            if (change.Span.Start < end)
                continue;
            end = change.Span.End;
            yield return change;
        }
    }
}
