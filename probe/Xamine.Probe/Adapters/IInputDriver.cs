namespace Xamine.Probe.Adapters;

/// <summary>Hit-testing and primitive actions. Points are relative to the window's client area.</summary>
public interface IInputDriver<T> where T : class
{
    /// <summary>The element that the calling thread's keys go to.</summary>
    T? Focused { get; }

    /// <summary>The element that has captured the pointer.</summary>
    T? CapturedBy { get; }

    bool IsEnabled(T element);

    bool IsUnderPointer(T element);

    /// <summary>The modal dialog that takes the window's input.</summary>
    T? BlockingDialog(T window);

    /// <summary>The part that a user would click: the header of an element that also holds children.</summary>
    T ClickPart(T element);

    /// <summary>Lists points along a shape's outline, which a grid of samples may miss.</summary>
    IEnumerable<Point> OutlinePoints(T window, T element);

    /// <summary>The length of a text box's selection, or zero for any other element.</summary>
    int SelectionLength(T element);

    /// <summary>A sibling with a higher index is drawn over one with a lower index.</summary>
    int ZIndexOf(T element);

    /// <summary>The topmost element that takes pointer input there, in the window or its popups.</summary>
    T? HitTest(T window, Point point);

    /// <summary>
    /// Prepares a step, or throws <see cref="ProbeException"/> when it cannot be done.
    /// The result is raw input to deliver; null when the step is already complete.
    /// While a button is down, a pointer step's window is the one that was pressed. Its element is then the window
    /// that the pointer is meant for, which may belong to another thread.
    /// </summary>
    Action? Perform(T window, T element, IStep request);

    /// <summary>Completes once what has changed in the window has been drawn.</summary>
    Task NextFrame(T window);
}
