namespace Awkward;

/// <summary>It has a style key for which there is no style.</summary>
public sealed class Unthemed : TextBox
{
    public Unthemed() => DefaultStyleKey = typeof(Unthemed);
}
