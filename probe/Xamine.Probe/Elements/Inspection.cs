using System.Collections;
using Xamine.Probe.Adapters;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Hosting;
using Xamine.Probe.Values;

namespace Xamine.Probe.Elements;

/// <summary>Answers an <see cref="InspectCall"/>, and keeps secrets out of every part of the answer.</summary>
internal sealed class Inspection<T>(IAdapter<T> adapter, Secrets secrets, T element) where T : class
{
    private static readonly string[] BehaviorLibraries =
    [
        "System.Windows.Interactivity.Interaction", "Microsoft.Xaml.Behaviors.Interaction",
        "Avalonia.Xaml.Interactivity.Interaction",
    ];

    private readonly IInspector<T> _inspector = adapter.Inspector;
    private readonly bool _isSecret = adapter.Tree.IsInSecret(element);
    private readonly IReadOnlyList<string> _secretTexts = adapter.Tree.SecretTexts(element);
    private DataReader? _data;

    private DataReader Data =>
        _data ??= new DataReader(secrets, GuardedMembers(), Describe, _inspector.IsFrameworkType);

    public InspectReply Read(InspectCall call) => new()
    {
        Bindings = call.Bindings ? _inspector.Bindings(element, Data).ConvertAll(Completed) : [],
        Data = call.Data is { } data ? DataRows(data) : [],
        Styles = call.Styles ? _inspector.Styles(element, Data) : [],
        Resources = call.Resources is { } resources ? Resources(resources) : [],
        Behaviors = call.Behaviors ? Behaviors() : [],
        Accessibility = call.Accessibility ? Accessibility() : null,
        DebugState = DebugState(),
        ValidationErrors = [.. _inspector.ValidationErrors(element).Select(ValidationText)],
    };

    private string Describe(object value) => WithoutSecret(_inspector.Describe(value)) ?? "";

    private string? WithoutSecret(string? text) => SecretText.IsIn(text, _secretTexts) ? Protocol.Redacted : text;

    private string ValidationText(object? error) =>
        _isSecret ? Protocol.Redacted : secrets.Scrub(ValueText.OfValidationError(error));

    private List<NamedValue> DebugState() => AgentLink.IsPresent
        ? AgentLink.DebugState(element, _inspector.DataContext(element)).ConvertAll(entry => new NamedValue
        {
            Name = ValueText.Cut(entry.Key, 200),
            Value = _isSecret || secrets.IsSecret(entry.Key)
                ? Protocol.Redacted
                : secrets.Scrub(ValueText.Cut(entry.Value ?? "null", 500)),
        })
        : [];

    private HashSet<string> GuardedMembers()
    {
        var guarded = new HashSet<string>();
        foreach (var field in adapter.Tree.Descendants(adapter.Tree.Windows()))
        {
            if (adapter.Tree.RoleOf(field.GetType()) != Role.Edit || !adapter.Tree.HoldsSecret(field))
                continue;
            var texts = adapter.Reader.Bindings(field)
                .Where(binding => binding.Kind == BindingKind.Binding)
                .Where(binding => binding.Property == "Text" || secrets.IsSecret(binding.Property));
            guarded.UnionWith(
                texts.Select(binding => binding.Path.Split('.').Last()).Where(member => !secrets.IsRevealed(member)));
        }
        return guarded;
    }

    private BindingRecord Completed(BindingRecord record)
    {
        var context = _inspector.DataContext(element);
        record.DataContextIsNull = context is null;
        record.DataContextType = context is null ? null : TypeNames.Display(context.GetType());
        record.ChildBindings.ForEach(child => Completed(child));
        var isRedacted =
            adapter.Properties(element, [record.Property]).Exists(property => property.Redacted);
        if (isRedacted || record.Steps.Exists(step => step.Value == Protocol.Redacted)
            || record.ChildBindings.Exists(child => child.ResolvedValue == Protocol.Redacted))
        {
            record.ResolvedValue = Protocol.Redacted;
            if (record.Steps.LastOrDefault() is { Value: not null } last)
                last.Value = Protocol.Redacted;
        }
        return record;
    }

    private List<DataFact> DataRows(DataQuery query)
    {
        // If a row shows a secret, its data is secret too.
        var hidesAll = _isSecret && adapter.Tree.RoleOf(element.GetType()) != Role.Edit;
        var row = Data.Read(
            "DataContext",
            typeof(object),
            () => hidesAll ? Protocol.Redacted : _inspector.DataContext(element),
            out var value);
        foreach (var step in MemberPath.StepsOf(query.Path))
        {
            if (value is null || hidesAll)
                break;
            row = Data.Step(value, step, out value);
        }
        return Data.Tree(row, value, query.Depth);
    }

    private List<ResourceFact> Resources(ResourceQuery query)
    {
        var firstScopes = new Dictionary<object, ResourceScope>();
        var facts = new List<ResourceFact>();
        foreach (var scope in _inspector.ResourceScopes(element))
        {
            foreach (var key in scope.Keys().OrderBy(_inspector.Describe, StringComparer.Ordinal))
            {
                var isShadowed = firstScopes.TryGetValue(key, out var first);
                firstScopes[key] = first ??= scope;
                var name = _inspector.Describe(key);
                if ((first.IsStock && !query.Themes)
                    || name.IndexOf(query.Filter, StringComparison.OrdinalIgnoreCase) < 0)
                {
                    continue;
                }
                var row = Data.Read(key as string ?? "", typeof(object), () => scope.Entries[key], out _, "making it");
                facts.Add(new ResourceFact
                {
                    Key = name,
                    ValueTypeName = row.TypeName,
                    Value = row.Value,
                    Error = row.Error,
                    Origin = scope.Origin,
                    DictionarySource = scope.DictionarySource,
                    Position = scope.PositionOf(key),
                    Shadowed = isShadowed,
                });
            }
        }
        return facts;
    }

    private List<BehaviorFact> Behaviors() =>
    [
        .. from behaviors in _inspector.AttachedValues(element, owner => BehaviorLibraries.Contains(owner.FullName))
                .OfType<IEnumerable>()
           from object behavior in behaviors
           select new BehaviorFact
           {
               TypeName = behavior.GetType().FullName ?? "",
               AssemblyName = behavior.GetType().Assembly.GetName().Name ?? "",
               Position = _inspector.SourceOf(behavior),
               Properties = [.. Data.Tree(new DataFact(), behavior, 3).Skip(1)],
           },
    ];

    private AccessibilityFact Accessibility()
    {
        var fact = _inspector.Accessibility(element);

        // A name is made from the text inside, when nothing else gives one.
        if (_isSecret || adapter.Tree.Descendants([element]).Take(200).Any(adapter.Tree.HoldsSecret))
        {
            fact.Name = adapter.Reader.Properties(element, ["AutomationProperties.Name"], false)
                .FirstOrDefault()?.Value;
        }
        fact.Name = WithoutSecret(fact.Name);
        fact.HelpText = WithoutSecret(fact.HelpText);
        fact.AccessKey = WithoutSecret(fact.AccessKey);
        return fact;
    }
}
