namespace Xamine.Probe.AvaloniaUi.Preview;

/// <summary>The root of a document that can be compiled, and not loaded.</summary>
public sealed class Stopper
{
    public Stopper() => throw new OperationCanceledException();
}
