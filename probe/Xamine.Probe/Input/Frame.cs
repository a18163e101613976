namespace Xamine.Probe.Input;

/// <summary>A frame that was asked for, with the number of change events that came before it.</summary>
internal sealed class Frame(Task drawn, int eventCount)
{
    public Task Drawn { get; } = drawn;

    public int EventCount { get; } = eventCount;
}
