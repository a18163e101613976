using System.Collections;
using Xamine.Probe.Adapters;
using Xamine.Probe.Elements;
using Xamine.Probe.Values;

namespace Xamine.Probe.Diagnostics;

/// <summary>Searches once for current problems. Unlike the log, it keeps nothing for later.</summary>
internal sealed class ProblemScan<T>(IAdapter<T> adapter, Refs<T> refs, Secrets secrets, bool withBindings)
    where T : class
{
    private const int MaxEntries = 2000;
    private readonly Dictionary<string, ProblemFact> _known = [];

    public ProblemsReply Reply { get; } = new();

    /// <summary>Yields after each element. The reply changes only at the end, so this can start again.</summary>
    public IEnumerable Examine(IEnumerable<T> elements)
    {
        var all = new List<KeyValuePair<T, ProblemFact>>();
        var checks = adapter.Reader.Checks();
        var found = new List<ProblemFact>();
        foreach (var element in elements)
        {
            found.Clear();
            checks.Examine(element, found);
            foreach (var member in adapter.Reader.BoundMembers(element))
            {
                if (StaleSources.Examine(member, secrets) is { } stale && !adapter.Tree.IsInSecret(element))
                    found.Add(stale);
            }
            if (withBindings)
                found.AddRange(adapter.Reader.BindingProblems(element));
            foreach (var error in adapter.Inspector.ValidationErrors(element))
            {
                // A control passes its errors on to the parts that show them.
                if (adapter.Tree.TemplateOwner(element) is { } owner && adapter.Inspector.ValidationErrors(owner).Any())
                    continue;
                var message = adapter.Tree.IsInSecret(element) ? Protocol.Redacted : ValueText.OfValidationError(error);
                found.Add(new ProblemFact { Kind = ProblemKind.Validation, Message = message });
            }
            foreach (var fact in found)
                all.Add(new(element, fact));
            yield return null;
        }
        all.ForEach(pair => Add(pair.Key, pair.Value));
    }

    private void Add(T element, ProblemFact fact)
    {
        fact.Source ??= adapter.NearestSource(element);
        fact.ElementType = TypeNames.Plain(element.GetType());
        fact.ElementName = adapter.Tree.NameOf(element);
        fact.Message = secrets.Scrub(fact.Message);
        if (!_known.TryGetValue(ProblemKey.Of(fact), out var known))
        {
            if (_known.Count >= MaxEntries)
            {
                Reply.Dropped++;
                return;
            }
            fact.Element = refs.IdOf(element);
            Reply.Problems.Add(_known[ProblemKey.Of(fact)] = known = fact);
        }
        known.Count++;
    }
}
