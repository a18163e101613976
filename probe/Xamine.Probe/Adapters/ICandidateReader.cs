namespace Xamine.Probe.Adapters;

/// <summary>Finds the sources that could give one property its value.</summary>
public interface ICandidateReader<in T> where T : class
{
    string? DefaultValue { get; }

    ValueSource SourceOn(T element);

    /// <summary>Lists the candidates on the element itself, highest precedence first.</summary>
    IEnumerable<Candidate> CandidatesOn(T element);
}
