using Microsoft.CodeAnalysis;

namespace Xamine.Deltas.Emit;

/// <summary>Roslyn's service that compares two solutions, and makes deltas. Each SDK keeps it internal.</summary>
internal interface IEmitter
{
    /// <summary>Roslyn's own object.</summary>
    object Service { get; }

    /// <summary>Compares the solution with the last one that was committed, and forgets any other.</summary>
    Task<(List<EmittedDelta> Deltas, List<Diagnostic> Diagnostics)> Emit(Solution solution);

    /// <summary>Takes the solution that was emitted last as the one that the app runs.</summary>
    Task Commit();
}
