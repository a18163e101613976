using Avalonia.Input;
using Avalonia.Input.Platform;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class ClipboardAccess(Surfaces surfaces) : IClipboardAccess
{
    private IClipboard Clipboard =>
        surfaces.Windows().FirstOrDefault()?.Clipboard ?? AvaloniaLocator.Current.GetService<IClipboard>()
        ?? throw new ProbeException(ErrorCode.UnsupportedAction, "the app has no clipboard on this platform");

    public async Task<ClipboardReply> Read()
    {
        using var data = await Clipboard.TryGetDataAsync().ConfigureAwait(true);
        return data is null ? new ClipboardReply() : new ClipboardReply
        {
            Formats = [.. data.Formats.Select(format => format.Identifier)],
            Text = await data.TryGetTextAsync().ConfigureAwait(true),
        };
    }

    public Task Write(string text) =>
        text.Length == 0 ? Clipboard.ClearAsync() : ClipboardExtensions.SetTextAsync(Clipboard, text);
}
