using System.Collections;

namespace Xamine.Probe.Reload;

/// <summary>The properties, events and dictionaries of a framework, as far as reflection does not reach them.</summary>
public interface ILiveMembers
{
    /// <summary>Returns <see cref="ObjectKind.Value"/> unless the type is an element or a dictionary.</summary>
    ObjectKind KindOf(Type type);

    string? ContentOf(Type type);

    /// <summary>Returns null unless the framework manages the member.</summary>
    IManagedProperty? Managed(object target, ClrMember member);

    bool IsManaged(ClrMember member);

    Type HandlerTypeOf(object routedEvent);

    void AddHandler(object target, object routedEvent, Delegate handler);

    void RemoveHandler(object target, object routedEvent, Delegate handler);

    /// <summary>Returns what an include has loaded, or else the object itself.</summary>
    object Unwrap(object item);

    /// <summary>Returns whether the object has a position in XAML. Some builds record none.</summary>
    bool HasSource(object item);

    /// <summary>Returns the earlier name.</summary>
    string? Rename(object target, string? name);

    /// <summary>Clears the text that a list of inlines keeps in its owner, and returns the undo.</summary>
    Action? ClearTextOf(object target, ClrMember list);

    /// <summary>
    /// Keeps an object's bindings from writing to their sources. The result ends that, and has a binding read its
    /// source again if its property has changed meanwhile.
    /// </summary>
    Action SuspendWriting(object target);

    /// <summary>Returns whether a range has cut this value of the member down to the one that it has now.</summary>
    bool IsClamped(object target, ClrMember member, double value);

    /// <summary>Keeps a child's data and selection while it is moved. Call the returned action afterwards.</summary>
    Action Hold(object parent, object child);

    object NewDictionary();

    /// <summary>The entries as they are stored. Reading one does not create a deferred value.</summary>
    IDictionary StoredEntries(object dictionary);

    /// <summary>Stores an entry, or removes it if the value is null, and tells the users of the key.</summary>
    void SetEntry(object dictionary, object key, object? stored);

    bool IsWindowGeometry(object target, ClrMember member);

    bool IsFrameworkType(Type type);
}
