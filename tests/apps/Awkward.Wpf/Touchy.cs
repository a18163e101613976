namespace Awkward;

/// <summary>A control with a property that cannot be read.</summary>
public sealed class Touchy : FrameworkElement
{
    public string Mood => throw new InvalidOperationException($"do not ask {Name}");
}
