namespace Xamine.Probe.Adapters;

/// <summary>Where windows are on the screen, and in what state.</summary>
public interface IWindowFrames<in T> where T : class
{
    WindowFrame Describe(T window);

    FrameState StateOf(T window);

    /// <summary>Converts a point of the window's client area to the screen's pixels.</summary>
    Point ToScreen(T window, Point point);
}
