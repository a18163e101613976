namespace Xamine.Probe.Adapters;

/// <summary>One property, on any element.</summary>
public interface IOffers<in T> where T : class
{
    string? DefaultValue { get; }

    ValueSource SourceOn(T element);

    /// <summary>What the element itself is offered, the strongest first.</summary>
    IEnumerable<Offer> MadeTo(T element);
}
