namespace Xamine.Probe.Reload;

/// <summary>Saves an element's input. Each returned action restores it on the element or its replacement.</summary>
public interface IElementState<T> where T : class
{
    T? Focused { get; }

    Action<T> SaveFocus(T element);

    /// <summary>Saves the text, the check mark, the selection and the like, unless they are bound.</summary>
    Action<T>? SaveInput(T element);

    /// <summary>Saves the scroll offset and the caret, which even an element that stays may lose.</summary>
    Action<T>? SavePosition(T element);

    /// <summary>Returns a text that tells the element from its siblings.</summary>
    string? CaptionOf(T element);

    bool IsView(T element);
}
