using System.Runtime.InteropServices;

namespace Xamine.Probe.Wpf;

internal sealed class ClipboardAccess : IClipboardAccess
{
    public Task<ClipboardReply> Read() => Task.FromResult(WhenOpen(() =>
    {
        var data = Clipboard.GetDataObject();
        return new ClipboardReply
        {
            Text = data?.GetData(DataFormats.UnicodeText) as string,
            Formats = [.. data?.GetFormats(autoConvert: false) ?? []],
        };
    }));

    public Task Write(string text) => Task.FromResult(WhenOpen(() =>
    {
        if (text.Length == 0)
            Clipboard.Clear();
        else
            Clipboard.SetText(text);
        return true;
    }));

    private static TResult WhenOpen<TResult>(Func<TResult> use)
    {
        try
        {
            return use();
        }
        catch (ExternalException)
        {
            throw new ProbeException(ErrorCode.OutcomeNotReached, "another program keeps the clipboard open");
        }
    }
}
