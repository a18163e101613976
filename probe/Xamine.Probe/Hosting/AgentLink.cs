using Xamine.Probe.Diagnostics;

namespace Xamine.Probe.Hosting;

/// <summary>Translates the in-app package's settings and actions. Without the package there are none.</summary>
internal static class AgentLink
{
    private const int MaxEntries = 64;

    public static bool IsPresent => AgentContract.Ceiling is not null;

    public static Access Ceiling => (Access?)AgentContract.Ceiling ?? Access.Mutate;

    public static bool Redacts => AgentContract.Redacts ?? true;

    public static List<KeyValuePair<string, string?>> DebugState(object element, object? dataContext)
    {
        try
        {
            return [.. AgentContract.DebugState?.Invoke(element, dataContext).Take(MaxEntries) ?? []];
        }
        catch (Exception thrown)
        {
            return [new("error", ExceptionFacts.Summary(thrown))];
        }
    }

    public static ActionList Actions(object element) => new()
    {
        HasAgent = IsPresent,
        AllowsDestructive = AgentContract.AllowsDestructive ?? false,
        Actions =
        [
            .. from action in AgentContract.Actions?.Invoke(element).Take(MaxEntries) ?? []
               select new ActionFact
               {
                   Name = action.Item1,
                   Description = action.Item2,
                   Destructive = action.Item3,
                   Allowed = action.Item4,
                   Unavailable = action.Item5,
                   Parameters = [.. action.Item6.Select(ToParameter)],
               },
        ],
    };

    public static Tuple<bool, string> Invoke(object element, ActionStep step)
    {
        if (AgentContract.Invoke is not { } invoke)
            return Tuple.Create(false, "the app has stopped its agent");
        var parameters = step.Parameters.ToDictionary(each => each.Name, each => each.Value);
        return invoke(element, step.Name, parameters, step.AllowDestructive);
    }

    private static ParameterFact ToParameter(Tuple<string, bool, string[]> row) =>
        new() { Name = row.Item1, Required = row.Item2, Choices = [.. row.Item3] };
}
