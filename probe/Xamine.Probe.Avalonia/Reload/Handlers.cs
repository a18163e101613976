namespace Xamine.Probe.AvaloniaUi.Reload;

/// <summary>An attached property that any object can have, so that a <see cref="HandlersExtension"/> runs.</summary>
public static class Handlers
{
    public static string? GetOf(object target) => null;

    public static void SetOf(object target, string value)
    {
    }
}
