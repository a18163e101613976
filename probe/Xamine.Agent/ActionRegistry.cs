using System.Runtime.CompilerServices;
using ActionRow = System.Tuple<string, string?, bool, bool, string?, System.Tuple<string, bool, string[]>[]>;

namespace Xamine;

/// <summary>Keeps each element's custom actions, and enforces the options whatever a client has checked.</summary>
internal sealed class ActionRegistry(XamineAgentOptions options)
{
    private readonly ConditionalWeakTable<object, List<CustomAction>> _actions = new();
    private readonly string[] _allowed = options.EnableCustomActions ? [.. options.AllowedCustomActions] : [];
    private readonly bool _allowsDestructive = options.AllowDestructiveCustomActions;

    public IDisposable Add(object element, CustomAction action)
    {
        var actions = _actions.GetOrCreateValue(element);
        lock (actions)
        {
            if (actions.Exists(other => other.Name == action.Name))
                throw new ArgumentException($"The element has an action named {action.Name} already.", nameof(action));
            actions.Add(action);
        }
        return new Registration(actions, action);
    }

    public IEnumerable<ActionRow> Describe(object element) => Of(element).ConvertAll(action => new ActionRow(
        action.Name,
        action.Description,
        action.IsDestructive,
        _allowed.Contains(action.Name),
        WhyUnavailable(action),
        [.. action.Parameters.Select(each => Tuple.Create(each.Name, each.IsRequired, each.Choices.ToArray()))]));

    public Tuple<bool, string> Invoke(
        object element, string name, IReadOnlyDictionary<string, string> parameters, bool consentsToDestruction)
    {
        var outcome = Of(element).Find(other => other.Name == name) switch
        {
            null => CustomActionOutcome.Failed("the action has been withdrawn"),
            var action when !IsAllowed(action, consentsToDestruction) =>
                CustomActionOutcome.Failed("the action is not allowed"),
            var action when !Fit(action, parameters) =>
                CustomActionOutcome.Failed("the parameters do not fit the action"),
            var action => WhyUnavailable(action) is { } why ? CustomActionOutcome.Failed(why) : action.Run(parameters),
        };
        return Tuple.Create(outcome.IsSuccess, outcome.Message);
    }

    private bool IsAllowed(CustomAction action, bool consentsToDestruction) =>
        _allowed.Contains(action.Name) && (!action.IsDestructive || (_allowsDestructive && consentsToDestruction));

    private static bool Fit(CustomAction action, IReadOnlyDictionary<string, string> given) =>
        given.Keys.All(name => action.Parameters.Any(parameter => parameter.Name == name))
        && action.Parameters.All(parameter => given.TryGetValue(parameter.Name, out var value)
            ? parameter.Choices.Count == 0 || parameter.Choices.Contains(value)
            : !parameter.IsRequired);

    private static string? WhyUnavailable(CustomAction action)
    {
        try
        {
            return action.WhyUnavailable?.Invoke();
        }
        catch (Exception thrown)
        {
            return $"its check threw {thrown.GetType().Name}";
        }
    }

    private List<CustomAction> Of(object element)
    {
        if (!_actions.TryGetValue(element, out var actions))
            return [];
        lock (actions)
            return [.. actions];
    }

    private sealed class Registration(List<CustomAction> actions, CustomAction action) : IDisposable
    {
        public void Dispose()
        {
            lock (actions)
                actions.Remove(action);
        }
    }
}
