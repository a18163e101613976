using System.Windows.Input;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>Sends key messages to the native window that has the focus.</summary>
internal static class FormsKeyboard
{
    private const int KeyDown = 0x100;
    private const int KeyUp = 0x101;
    private const int Character = 0x102;

    // The messages for a key that is pressed with Alt follow the plain ones at this distance.
    private const int WithAlt = 4;
    private const int AltFlag = 1 << 29;
    private const int ReleaseFlags = unchecked((int)0xC0000000);

    public static void Type(string text)
    {
        const int EnterKey = 0xD;
        foreach (var letter in text.Replace("\r\n", "\n").Replace('\n', '\r'))
        {
            var window = User32.GetFocus();
            // A rich text box breaks a line at the key, and ignores its character.
            if (letter == '\r' && Forms.Control.FromHandle(window) is Forms.RichTextBox)
                User32.SendMessage(window, KeyDown, EnterKey, 1);
            else
                User32.SendMessage(window, Character, letter, 1);
        }
    }

    public static Action Press(KeyStep step)
    {
        if (!Enum.TryParse<Key>(step.Key, out var key))
            throw new ProbeException(ErrorCode.InvalidArgument, $"Windows has no key {step.Key}");
        var code = KeyInterop.VirtualKeyFromKey(key);
        var isSystem = step.Modifiers is { Alt: true, Control: false };
        var offset = isSystem ? WithAlt : 0;
        var flags = isSystem ? AltFlag | 1 : 1;
        var text = step.Text ?? ControlCharacter(key, step.Modifiers);
        return () => RawInput.WithModifiers(step.Modifiers, held =>
        {
            var window = User32.GetFocus();
            var isWanted = false;
            void Down() => isWanted = FormsMessages.Deliver(window, KeyDown + offset, code, flags);
            User32.SetPressed([.. held, code]);

            // A dialog that the key opens would dispatch a real character, so an empty one holds its place.
            if (FormsMessages.WhileQueued(window, Character + offset, 0, 0, Down) && isWanted)
            {
                foreach (var letter in text)
                    FormsMessages.Deliver(window, Character + offset, letter, flags);
            }
            User32.SetPressed(held);
            FormsMessages.Deliver(window, KeyUp + offset, code, flags | ReleaseFlags);
        });
    }

    /// <summary>A native text box acts on these characters, and not on their keys.</summary>
    private static string ControlCharacter(Key key, Modifiers modifiers) => key switch
    {
        Key.Enter => "\r",
        Key.Back => "\b",
        Key.Tab => "\t",
        Key.Escape => "\u001b",
        >= Key.A and <= Key.Z when modifiers.Control != modifiers.Alt =>
            ((char)(key - Key.A + (modifiers.Alt ? 'a' : 1))).ToString(),
        _ => "",
    };
}
