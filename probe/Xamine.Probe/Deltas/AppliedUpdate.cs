#if NET
namespace Xamine.Probe.Deltas;

internal sealed record AppliedUpdate(List<Delta> Deltas, List<MovedLines> Moves);
#endif
