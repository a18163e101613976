using System.Diagnostics;

namespace Xamine.Probe.Deltas;

/// <summary>Gives the source lines of stack frames. The runtime has none for an updated assembly.</summary>
internal static class StackLines
{
    public static SourcePosition? Of(StackFrame frame)
    {
#if NET
        if (UpdatedSymbols.PositionOf(frame) is { } position)
            return position;
#endif
        return frame.GetFileName() is not { } file ? null : new SourcePosition
        {
            File = file,
            Line = (uint)frame.GetFileLineNumber(),
            Column = (uint)frame.GetFileColumnNumber(),
        };
    }

    /// <summary>Returns the exception's own text, with the lines of its frames corrected.</summary>
    public static string TextOf(Exception exception)
    {
        var text = exception.ToString();
        for (var cause = exception; cause is not null && AppliedDeltas.Count > 0; cause = cause.InnerException)
        {
            foreach (var frame in new StackTrace(cause, fNeedFileInfo: true).GetFrames() ?? [])
            {
                var written = new StackTrace(frame).ToString().Split('\n')[0].Trim();
                var end = written.IndexOf(')') + 1;
                if (end == 0 || Of(frame) is not { } position)
                    continue;
                var corrected = $"{written.Substring(0, end)} in {position.File}:line {position.Line}";
                text = string.Join("\n", text.Split('\n').Select(line =>
                    line.Trim() == written ? line.Replace(written, corrected) : line));
            }
        }
        return text;
    }
}
