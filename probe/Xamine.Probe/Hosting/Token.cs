using System.Runtime.InteropServices;

namespace Xamine.Probe.Hosting;

/// <summary>The one copy of the session's token that stays in the app's memory, until the session ends.</summary>
internal sealed class Token : IDisposable
{
    private readonly char[] _characters;

    public Token(string text)
    {
        _characters = text.ToCharArray();
        Wipe(text);
    }

    /// <summary>Overwrites a string that nothing else shares, which the collector would leave as it is.</summary>
    public static void Wipe(string text)
    {
        var pin = GCHandle.Alloc(text, GCHandleType.Pinned);
        Marshal.Copy(new char[text.Length], 0, pin.AddrOfPinnedObject(), text.Length);
        pin.Free();
    }

    /// <summary>Compares in constant time, and wipes what it was given.</summary>
    public bool Accepts(string given)
    {
        var difference = given.Length ^ _characters.Length;
        for (var i = 0; i < given.Length && i < _characters.Length; i++)
            difference |= given[i] ^ _characters[i];
        Wipe(given);
        return difference == 0 && _characters.Length > 0 && _characters[0] != '\0';
    }

    public void Dispose() => Array.Clear(_characters, 0, _characters.Length);
}
