namespace Xamine.Probe.Reload;

/// <summary>A dependency property or an Avalonia property of one object.</summary>
public interface IManagedProperty
{
    Type Type { get; }

    object? Value { get; set; }

    /// <summary>Whether markup or code has set it on this very object. The user's input does not count.</summary>
    bool IsSetLocally { get; }

    /// <summary>Whether it has a binding or a dynamic resource of its own.</summary>
    bool HasExpression { get; }

    /// <summary>Removes the local value or expression. Nothing is written to a binding's source.</summary>
    void Clear();
}
