using Xamine.Probe.Adapters;
using Xamine.Probe.Experiments;

namespace Xamine.Probe.Elements;

/// <summary>Puts together the offers for a property, on the element and on the ancestor that it inherits from.</summary>
internal sealed class Origins<T>(IAdapter<T> adapter, Refs<T> refs, ChangeLog<T> changes) where T : class
{
    public OriginsReply Read(T element, string name)
    {
        var reply = new OriginsReply();
        var secret = adapter.Tree.IsInSecret(element);
        if (adapter.Reader.Properties(element, [name], secret).FirstOrDefault() is not { } fact || adapter.Reader.Offers(element, name) is not { } offers)
            return reply;
        foreach (var holder in adapter.Tree.SelfAndAncestors(element))
        {
            var source = offers.SourceOn(holder);
            if (holder != element && source == ValueSource.Inherited)
                continue;
            var own = offers.MadeTo(holder).ToList();
            if (own.Find(offer => offer.Active && !offer.ResourceMissing && offer.Source == source) is { } winner)
                Crown(winner, changes.InForce(holder, name));
            own.ForEach(offer => offer.Ancestor = holder == element ? null : refs.IdOf(holder));
            reply.Offers.AddRange(own);
            if (source != ValueSource.Inherited)
                break;
        }

        reply.Offers.Add(new Offer { Source = ValueSource.Default, Active = true, Wins = fact.Source == ValueSource.Default, Value = offers.DefaultValue });
        foreach (var offer in reply.Offers.Where(_ => fact.Redacted))
            offer.Value = Protocol.Redacted;
        return reply;
    }

    private static void Crown(Offer winner, uint? change)
    {
        winner.Wins = true;
        if (change is null)
            return;
        winner.Source = ValueSource.Experiment;
        winner.Owner = $"experiment c{change}";
        winner.Position = null;
    }
}
