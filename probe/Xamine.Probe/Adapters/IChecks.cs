namespace Xamine.Probe.Adapters;

/// <summary>Finds the faults that no framework logs. An instance serves one walk, parents first.</summary>
public interface IChecks<in T> where T : class
{
    void Examine(T element, List<ProblemFact> found);
}
