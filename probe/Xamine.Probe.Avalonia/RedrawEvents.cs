namespace Xamine.Probe.AvaloniaUi;

internal static class RedrawEvents
{
    public static IDisposable Follow(Action redrawn)
    {
        var cleanup = new Cleanup();
        foreach (var top in Internals.RenderingTopLevels())
            cleanup.Add(Internals.OnSceneInvalidated(top, (_, _) => redrawn()));
        return cleanup;
    }
}
