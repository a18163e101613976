namespace Awkward;

public enum Glyph
{
    Print,
    Share,
}
