namespace Xamine.Probe.Adapters;

/// <summary>Reads how elements are drawn. An instance serves one walk, parents first.</summary>
public interface ILookReader<in T> where T : class
{
    Look Read(T element, int depth);
}
