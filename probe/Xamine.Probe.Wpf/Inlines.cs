using System.Windows.Documents;

namespace Xamine.Probe.Wpf;

/// <summary>
/// Reads a text block through the logical tree. Its Inlines property would turn plain text into runs.
/// </summary>
internal static class Inlines
{
    /// <summary>Every inline under the element, in reading order.</summary>
    public static IEnumerable<Inline> Of(DependencyObject element) => Parts(element).OfType<Inline>();

    public static TextBlock? BlockOf(Inline inline) =>
        inline.Parent is Inline outer ? BlockOf(outer) : inline.Parent as TextBlock;

    public static FlowDocument? DocumentOf(DependencyObject element) =>
        (element as RichTextBox)?.Document ?? (element as FlowDocumentScrollViewer)?.Document
        ?? (element as FlowDocumentReader)?.Document ?? (element as FlowDocumentPageViewer)?.Document as FlowDocument;

    public static string TextOf(DependencyObject element) => element switch
    {
        TextBlock block when Internals.HasPlainText(block) => block.Text,
        AccessText access => ValueText.WithoutAccessKey(access.Text),
        Run run => run.Text,
        Control when DocumentOf(element) is { } document =>
            new TextRange(document.ContentStart, document.ContentEnd).Text.TrimEnd('\r', '\n'),
        _ => string.Concat(Parts(element).Select(part => part switch
        {
            string text => text,
            Run run => run.Text,
            LineBreak => "\n",
            _ => "",
        })) is { Length: > 0 } joined ? joined : (element as TextBlock)?.Text ?? "",
    };

    private static IEnumerable<object> Parts(DependencyObject element)
    {
        foreach (var part in LogicalTreeHelper.GetChildren(element))
        {
            yield return part;
            foreach (var inner in part is TextElement container and not Run ? Parts(container) : [])
                yield return inner;
        }
    }
}
