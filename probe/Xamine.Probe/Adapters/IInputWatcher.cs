using Xamine.Probe.Input;

namespace Xamine.Probe.Adapters;

/// <summary>Observes the framework's input events, and changes none of them.</summary>
public interface IInputWatcher<T> where T : class
{
    /// <summary>
    /// Reports the calling thread's events to the log, until the result is disposed on that thread.
    /// The result is null for a target whose input cannot be watched.
    /// </summary>
    IDisposable? Watch(T target, ReceiptLog<T> log);

    /// <summary>Whether the app's own code listens for a press on the element.</summary>
    bool HasPressHandler(T element);

    /// <summary>Whether the element is down, and will raise a click. It is null for one that raises none.</summary>
    bool? IsPressed(T element);
}
