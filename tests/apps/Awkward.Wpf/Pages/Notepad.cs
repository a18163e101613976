namespace Awkward.Pages;

/// <summary>An editor whose focus goes to a part of its template.</summary>
public sealed class Notepad : Control
{
    public Notepad() => Focusable = false;
}
