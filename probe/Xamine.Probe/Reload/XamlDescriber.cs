using System.Collections;

namespace Xamine.Probe.Reload;

/// <summary>Says what the names in a document stand for. It creates no object, and runs none of their code.</summary>
internal sealed class XamlDescriber(ILiveMembers members)
{
    public XamlFacts Describe(DescribeXamlCall call) => new()
    {
        Types = call.Types.ConvertAll(name => XamlTypes.Find(name, call.Assembly) is { } type ? Describe(type) : new()),
        Members = call.Members.ConvertAll(name => XamlTypes.Find(name.Owner, call.Assembly) is { } owner
            ? Describe(new ClrMember(owner, name.Name))
            : new XamlMemberFact { IsAttached = true }),
    };

    public MemberKind KindOf(ClrMember member) => member.Type is { } type ? KindOf(type) switch
    {
        ObjectKind.Dictionary => MemberKind.Dictionary,
        ObjectKind.List => MemberKind.List,
        _ => ValueKindOf(member),
    } : member.IsEvent ? MemberKind.Event : ValueKindOf(member);

    private static bool Implements(Type type, Type generic) => type.GetInterfaces().Append(type)
        .Any(each => each.IsGenericType && each.GetGenericTypeDefinition() == generic);

    private MemberKind ValueKindOf(ClrMember member) =>
        members.IsManaged(member) ? MemberKind.Managed : MemberKind.Plain;

    private XamlMemberFact Describe(ClrMember member) =>
        new() { Kind = KindOf(member), IsAttached = member.IsAttached };

    private XamlTypeFact Describe(Type type)
    {
        if (members.KindOf(type) == ObjectKind.Element && !members.IsFrameworkType(type))
            ClrMember.RememberMethods(type);
        var content = members.ContentOf(type);
        return new XamlTypeFact
        {
            Kind = KindOf(type),
            FullName = type.FullName,
            Content = content,
            ContentKind = content is null ? default : KindOf(new ClrMember(type, content)),
        };
    }

    private ObjectKind KindOf(Type type) => members.KindOf(type) switch
    {
        not ObjectKind.Value and var own => own,
        _ when Implements(type, typeof(IDictionary<,>)) => ObjectKind.Dictionary,
        _ when type.IsArray => ObjectKind.Value,
        _ when type.IsAssignableTo(typeof(IList)) || Implements(type, typeof(IList<>)) => ObjectKind.List,
        _ => ObjectKind.Value,
    };
}
