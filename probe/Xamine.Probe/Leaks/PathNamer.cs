using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using Xamine.Probe.Adapters;
using Xamine.Probe.Symbols;
using static Xamine.Probe.Symbols.MemberUses;

namespace Xamine.Probe.Leaks;

/// <summary>Names each field and handler on a leak's path, and finds the line that assigned or added it.</summary>
internal sealed class PathNamer(AppCode code)
{
    private const string BackingField = ">k__BackingField";
    private static readonly string[] Adders = ["Add", "TryAdd", "GetOrAdd", "Insert", "Push", "Enqueue", "set_Item"];

    public static NamedPath Name(NamePathCall call, HashSet<object> inUse, IRuntimeFacts framework)
    {
        if (call.Types.Count == 0)
            throw new ProbeException(ErrorCode.InvalidArgument, "a path has at least one object");
        using var code = new AppCode();
        var links = new PathSearch(call, inUse).Find();
        return new NamedPath
        {
            Fields = links.ConvertAll(new PathNamer(code).Describe),
            IsClosed = links.Count == call.Types.Count && framework.IsClosedWindow(links[^1].Value!),
        };
    }

    private HoldingField Describe(PathSearch.Link link)
    {
        var owner = link.Field?.DeclaringType ?? link.Previous!.Value!.GetType();
        var fact = new HoldingField
        {
            TypeName = FullName(owner),
            Name = link.Field?.Name,
            IsApp = !owner.IsArray && AppCode.Has(owner.Assembly),
            IsOfDelegate = link.Previous?.Value is Delegate,
        };
        if (link.Previous?.Value is Delegate { Method: { DeclaringType: { } type } method } handler
            && ReferenceEquals(handler.Target, link.Value))
        {
            fact.Handler =
                new() { TypeName = FullName(type), Method = method.Name, IsApp = AppCode.Has(type.Assembly) };
            if (fact.Handler.IsApp)
                (fact.Source, fact.Handler.Event) = Subscription(method, EventOf(link));
            // A subscription that a reload has added is in no file, so the handler's own line must do.
            if (fact.Handler.IsApp && Deltas.AppliedDeltas.Count > 0)
                fact.Source ??= code.PositionOf(type.Assembly, method.MetadataToken, 0);
        }
        else if (fact.IsApp && owner.IsAssignableTo(typeof(IAsyncStateMachine)))
        {
            var steps = owner.GetMethod("MoveNext", BindingFlags.Instance | BindingFlags.NonPublic);
            fact.Source = steps is null ? null : code.PositionOf(owner.Assembly, steps.MetadataToken, 0);
        }
        else if (fact.IsApp && link.Value is not Delegate)
        {
            fact.Source = Assignment(link.Field!);
        }
        return fact;
    }

    private static string FullName(Type type) =>
        (type.IsGenericType ? type.GetGenericTypeDefinition() : type).FullName ?? type.Name;

    private static string? EventOf(PathSearch.Link? link)
    {
        while (link?.Previous?.Value is Delegate or object[])
            link = link.Previous;
        return link?.Field?.Name;
    }

    /// <summary>The compiler makes a delegate of the method just before the call that takes it.</summary>
    private (SourcePosition?, string?) Subscription(MethodInfo handler, string? field)
    {
        var sites =
            from site in Sites(use => use.Code.OperandType == OperandType.InlineMethod
                && use.Code.FlowControl != FlowControl.Call && use.Names(handler.DeclaringType, handler.Name))
            let taker = site.Following.FirstOrDefault(use => use.Code != OpCodes.Newobj).Name ?? ""
            where !taker.StartsWith("remove", StringComparison.OrdinalIgnoreCase)
            let named = taker.StartsWith("add_", StringComparison.Ordinal) ? taker[4..] : null
            let isOfField = named is not null && field?.Contains(named, StringComparison.OrdinalIgnoreCase) == true
            orderby isOfField descending
            select (site.Position, named);
        return sites.FirstOrDefault();
    }

    /// <summary>A line that adds to the field's collection says more than the one that made the collection.</summary>
    private SourcePosition? Assignment(FieldInfo field)
    {
        var property = field.Name.EndsWith(BackingField, StringComparison.Ordinal)
            ? field.Name[1..^BackingField.Length]
            : null;
        bool Is(Use use, string accessor, OpCode ofInstance, OpCode ofClass) => property is null
            ? (use.Code == ofInstance || use.Code == ofClass) && use.Names(field.DeclaringType, field.Name)
            : use.Names(field.DeclaringType, accessor + property);
        var additions = Sites(use => Is(use, "get_", OpCodes.Ldfld, OpCodes.Ldsfld))
            .Where(site => site.Following.Any(use => Adders.Any(use.Name.StartsWith)));
        var stores = Sites(use => Is(use, "set_", OpCodes.Stfld, OpCodes.Stsfld));
        return additions.Concat(stores).Select(site => site.Position).FirstOrDefault();
    }

    /// <summary>Lists the uses in the app's code that match, each with the later ones of its statement.</summary>
    private IEnumerable<(SourcePosition Position, IEnumerable<Use> Following)> Sites(Func<Use, bool> matches) =>
        from assembly in AppCode.Assemblies
        from method in code.FileOf(assembly) is { Symbols: not null } file ? In(file) : []
        from index in Enumerable.Range(0, method.Uses.Count)
        where matches(method.Uses[index])
        let position = code.PositionOf(assembly, method.Token, method.Uses[index].Offset)
        where position is not null
        select (position, method.Uses.Skip(index + 1)
            .TakeWhile(use => code.PositionOf(assembly, method.Token, use.Offset)?.Line == position.Line));
}
