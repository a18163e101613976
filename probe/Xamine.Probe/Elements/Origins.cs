using Xamine.Probe.Adapters;
using Xamine.Probe.Experiments;

namespace Xamine.Probe.Elements;

/// <summary>Collects a property's candidates, on the element and on the ancestor that it inherits from.</summary>
internal sealed class Origins<T>(IAdapter<T> adapter, Refs<T> refs, ChangeLog<T> changes) where T : class
{
    public OriginsReply Read(T element, string name)
    {
        var reply = new OriginsReply();
        if (adapter.Properties(element, [name]).FirstOrDefault() is not { } fact
            || adapter.Reader.Candidates(element, name) is not { } candidates)
        {
            return reply;
        }
        foreach (var holder in adapter.Tree.SelfAndAncestors(element))
        {
            var source = candidates.SourceOn(holder);
            if (holder != element && source == ValueSource.Inherited)
                continue;
            var own = candidates.CandidatesOn(holder).ToList();
            var able = own.FindAll(each => each.Active && each.Source == source);
            // In WPF a missing resource still hides every value below it.
            if ((able.Find(each => !each.ResourceMissing) ?? able.FirstOrDefault()) is { } winner)
                MarkWinner(winner, changes.ActiveChange(holder, name));
            if (changes.ReplacedValue(holder, name) is { } replaced
                && !own.Exists(each => each.Source == ValueSource.Local))
            {
                own.Insert(Math.Min(1, own.Count), replaced);
            }
            own.ForEach(candidate => candidate.Ancestor = holder == element ? null : refs.IdOf(holder));
            reply.Candidates.AddRange(own);
            if (source != ValueSource.Inherited)
                break;
        }

        reply.Candidates.Add(new Candidate
        {
            Source = ValueSource.Default,
            Active = true,
            Wins = fact.Source == ValueSource.Default,
            Value = candidates.DefaultValue,
        });
        if (fact.Redacted)
            reply.Candidates.ForEach(candidate => candidate.Value = Protocol.Redacted);
        return reply;
    }

    private static void MarkWinner(Candidate winner, uint? change)
    {
        winner.Wins = true;
        if (change is null)
            return;
        winner.Source = ValueSource.Experiment;
        winner.Owner = $"experiment c{change}";
        winner.Position = null;
    }
}
