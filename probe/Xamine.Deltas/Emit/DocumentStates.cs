using System.Collections;
using Microsoft.CodeAnalysis;

namespace Xamine.Deltas.Emit;

internal static class DocumentStates
{
    /// <summary>
    /// Tells a started service that these documents are as they were built. It would ignore every edit of one that
    /// the symbols do not name, and Avalonia's build drops the files that have no code from them.
    /// </summary>
    public static void MarkAsBuilt(object service, IEnumerable<DocumentId> documents)
    {
        var sessions = Members.Get<IList>(Members.Get<object>(service, "_encService"), "_debuggingSessions");
        var solution = Members.Get<object>(sessions[^1]!, "LastCommittedSolution");
        var states = Members.Get<IDictionary>(solution, "_documentState");
        var asBuilt = Enum.Parse(states.GetType().GenericTypeArguments[1], "MatchesBuildOutput");
        foreach (var document in documents)
            states[document] = asBuilt;
    }
}
