using System.Collections;

namespace Xamine.Probe.Adapters;

/// <summary>A framework's resource dictionary.</summary>
public interface IDictionaryAccess
{
    /// <summary>The dictionary itself, to tell it from others.</summary>
    object Identity { get; }

    IEnumerable Keys { get; }

    /// <summary>Reading makes a deferred value, which may throw.</summary>
    object? this[object key] { get; set; }

    void Remove(object key);

    SourcePosition? PositionOf(object key);
}
