namespace Xamine.Probe.Experiments;

/// <summary>A value that an experiment can override. Creating a slot changes nothing.</summary>
public abstract class Slot(Type type)
{
    /// <summary>Applying this value removes a resource from its dictionary.</summary>
    internal static readonly object Absent = new();

    public Type Type { get; } = type;

    public abstract object? Value { get; }

    /// <summary>Whether the property is attached by a class outside the framework.</summary>
    public virtual bool NeedsPrefix => false;

    /// <summary>Whether the framework's own validation lets the value through.</summary>
    public virtual bool Accepts(object? value) => true;

    /// <summary>Sets the value, possibly again. Nothing is written back to a binding's source.</summary>
    public abstract void Apply(object? value);

    /// <summary>Restores the state from before the first <see cref="Apply"/>, even if that threw.</summary>
    public abstract void Restore();
}
