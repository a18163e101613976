namespace Xamine.Probe.Adapters;

/// <summary>The app's clipboard. Each call starts on a UI thread, and may finish on a later turn.</summary>
public interface IClipboardAccess
{
    /// <summary>Fills in the text and the formats, with no redaction.</summary>
    Task<ClipboardReply> Read();

    /// <summary>Empty text clears the clipboard.</summary>
    Task Write(string text);
}
