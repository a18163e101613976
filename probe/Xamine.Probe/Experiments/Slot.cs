namespace Xamine.Probe.Experiments;

/// <summary>Something that an experiment can override. Making one changes nothing.</summary>
public abstract class Slot(Type type)
{
    /// <summary>Takes a resource out of its dictionary.</summary>
    internal static readonly object Absent = new();

    public Type Type { get; } = type;

    public abstract object? Value { get; }

    /// <summary>It is attached by a class that is not the framework's.</summary>
    public virtual bool NeedsPrefix => false;

    /// <summary>Whether the framework's own validation lets the value through.</summary>
    public virtual bool Accepts(object? value) => true;

    /// <summary>May be called again with another value. Nothing is written back to a binding's source.</summary>
    public abstract void Apply(object? value);

    /// <summary>Puts back what gave the value before the first <see cref="Apply"/>, also when that threw.</summary>
    public abstract void Restore();
}
