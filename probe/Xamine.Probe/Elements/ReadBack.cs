using Xamine.Probe.Adapters;
using Xamine.Probe.Values;

namespace Xamine.Probe.Elements;

/// <summary>Reads what a control holds after an action, and what has reached the sources of its bindings.</summary>
internal sealed class ReadBack<T>(IAdapter<T> adapter, Secrets secrets, T element) where T : class
{
    private const int MaxHops = 3;
    private readonly bool _isSecret = adapter.Tree.IsInSecret(element);
    private List<BoundMember> _members = [];

    public Threading.UiThread Thread { get; } = adapter.ThreadOf(element);

    public ReadBackReply Read(ReadBackCall call)
    {
        _members = [.. Members(element, call.Properties, MaxHops)];
        var reply = ReadSources();
        reply.Secret = _isSecret ? SecretValue(call.Entered) : null;
        reply.SelectionLength = (uint)adapter.Input.SelectionLength(element);
        return reply;
    }

    /// <summary>Reads the sources that <see cref="Read"/> found, whatever has become of the element.</summary>
    public ReadBackReply ReadSources() => new() { Sources = [.. _members.Select(Source).OfType<SourceValue>()] };

    private SecretValue SecretValue(string? entered)
    {
        var node = new Node();
        adapter.Tree.Describe(element, node, TreeKind.Visual, secret: false);
        var value = node.More?.Value ?? "";
        return new SecretValue { IsEntered = value == entered, Length = (uint)value.Length };
    }

    /// <summary>A field in a user control may be bound to that control's property, which is bound too.</summary>
    private IEnumerable<BoundMember> Members(T holder, List<string> properties, int hops)
    {
        foreach (var member in adapter.Reader.BoundMembers(holder).Where(each => properties.Contains(each.Property)))
        {
            yield return member;
            if (hops > 0 && member is { Flow: Flow.Due, Root: T next, Steps.Count: 1 })
            {
                foreach (var further in Members(next, [member.Steps[0]], hops - 1))
                    yield return further;
            }
        }
    }

    /// <summary>Returns null for a source that cannot be read.</summary>
    private SourceValue? Source(BoundMember member)
    {
        var isSecret = _isSecret || secrets.IsSecret(member.Path);
        string? Text(object? value) =>
            isSecret || value is null || !ValueComparison.IsPlain(value)
                ? null
                : value is string text ? ValueText.Whole(text) : ValueText.Describe(value);
        var source = new SourceValue
        {
            Path = member.Path,
            Flow = member.Flow,
            DelayMs = member.DelayMs,
            IsBroken = member.Root is null,
            Refusal = member.Refusal is { } why ? isSecret ? Protocol.Redacted : secrets.Scrub(why) : null,
        };
        if (member.Root is null)
            return source;
        try
        {
            var raw = new MemberPath(string.Join(".", member.Steps)).Read(member.Root);
            var presented = member.Present(raw);
            source.IsInStep = ValueComparison.AreSame(presented, member.Held)
                || ValueComparison.AreSame(raw, member.Held);
            source.IsNull = raw is null;
            source.Value = Text(presented);
            source.RawValue = Text(raw);
            return source;
        }
        catch (Exception)
        {
            // A getter or converter that throws says nothing about the value, and `problems` reports it.
            return null;
        }
    }
}
