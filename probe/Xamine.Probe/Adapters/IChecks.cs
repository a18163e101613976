namespace Xamine.Probe.Adapters;

/// <summary>Finds the faults that no framework logs. It serves one walk, which visits each parent before its children.</summary>
public interface IChecks<in T> where T : class
{
    void Examine(T element, List<ProblemFact> found);
}
