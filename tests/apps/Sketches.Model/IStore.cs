namespace Sketches;

public interface IStore
{
    Task<IReadOnlyList<Line>> LoadAsync();
}
