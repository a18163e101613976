namespace Awkward;

/// <summary>A resource that nothing uses, and that throws when it is first asked for.</summary>
public sealed class Unmakeable
{
    public Unmakeable() => throw new InvalidOperationException("cannot be made");
}
