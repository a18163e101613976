namespace Xamine.Probe.Adapters;

/// <summary>Serves one walk, which reads each parent before its children.</summary>
public interface ILookReader<in T> where T : class
{
    Look Read(T element, int depth);
}
