using Avalonia.Input;
using Avalonia.Input.Platform;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class ClipboardAccess(Surfaces surfaces) : IClipboardAccess
{
    private IClipboard Clipboard =>
        surfaces.Windows().FirstOrDefault()?.Clipboard ?? AvaloniaLocator.Current.GetService<IClipboard>()
        ?? throw new ProbeException(ErrorCode.UnsupportedAction, "the app has no clipboard on this platform");

#if AVALONIA11
    public async Task<ClipboardReply> Read()
    {
        var formats = await Clipboard.GetFormatsAsync().ConfigureAwait(true) ?? [];
        var text = await Clipboard.GetTextAsync().ConfigureAwait(true);
        // On X11, older versions clear the clipboard by offering a text that is null.
        return new() { Formats = [.. formats], Text = text ?? (formats.Contains(DataFormats.Text) ? "" : null) };
    }
#else
    public async Task<ClipboardReply> Read()
    {
        using var data = await Clipboard.TryGetDataAsync().ConfigureAwait(true);
        return data is null ? new ClipboardReply() : new ClipboardReply
        {
            Formats = [.. data.Formats.Select(format => format.Identifier)],
            Text = await data.TryGetTextAsync().ConfigureAwait(true),
        };
    }
#endif

    public Task Write(string text) => text.Length == 0 ? Clipboard.ClearAsync() : Clipboard.SetTextAsync(text);
}
