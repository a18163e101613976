namespace Xamine.Probe.AvaloniaUi.Preview;

/// <summary>A root element that compiles, and then throws when it is created.</summary>
public sealed class ThrowingRoot
{
    public ThrowingRoot() => throw new OperationCanceledException();
}
