using System.Collections;

namespace Xamine.Probe.Adapters;

/// <summary>A framework's resource dictionary.</summary>
public interface IDictionaryAccess
{
    /// <summary>The framework's dictionary object, which identifies the dictionary.</summary>
    object Identity { get; }

    IEnumerable Keys { get; }

    /// <summary>Reading creates a deferred value, which may throw.</summary>
    object? this[object key] { get; set; }

    /// <summary>Returns the key under which this very object is stored. No deferred value is created.</summary>
    object? KeyOf(object value);

    void Remove(object key);

    SourcePosition? PositionOf(object key);
}
