using Xamine;

namespace Awkward;

/// <summary>What the app offers through the in-app package. The page's name chooses the options.</summary>
public sealed class Gauge : IXamineDebugState
{
    private readonly XamineAgentHandle _agent;
    private int _confirmed;

    public Gauge(string page, object element, Action<string> say)
    {
        _agent = XamineAgent.Start(page switch
        {
            "agent-strict" => new() { MaxAccess = XamineAccess.Read },
            "agent-open" =>
                new() { EnableRedaction = false, EnableCustomActions = true, AllowedCustomActions = ["zero"] },
            _ => new()
            {
                MaxAccess = page == "agent-mutable" ? XamineAccess.Mutate : XamineAccess.Input,
                EnableCustomActions = true,
                AllowedCustomActions = ["confirm", "zero", "undo", "jam", "trip", "login"],
                AllowDestructiveCustomActions = true,
            },
        });
        CustomActionOutcome Said(string text)
        {
            say(text);
            return CustomActionOutcome.Succeeded(text);
        }

        CustomAction[] actions =
        [
            new("confirm", given => Said($"confirmed {given["mode"]} {++_confirmed}"))
            {
                Description = "Takes the reading",
                Parameters = [new("mode", required: true, "accept", "reject"), new("note")],
            },
            new("zero", _ => Said("zeroed")) { IsDestructive = true },
            new("undo", _ => Said("undone")) { WhyUnavailable = () => _confirmed == 0 ? "nothing is confirmed" : null },
            new("jam", _ => CustomActionOutcome.Failed("it is stuck")),
            new("trip", _ => throw new InvalidOperationException("it tripped")),
            new("login", given => CustomActionOutcome.Succeeded($"{given["user"]} came with {given["password"]}"))
            {
                Parameters = [new("user"), new("password")],
            },
            new("unlisted", _ => Said("unlisted ran")),
        ];
        foreach (var action in actions)
            _agent.RegisterCustomAction(element, action);
    }

    public static string StartAgain()
    {
        try
        {
            XamineAgent.Start();
            return "started twice";
        }
        catch (InvalidOperationException)
        {
            return "refused";
        }
    }

    public IReadOnlyDictionary<string, string?> GetDebugState() =>
        new Dictionary<string, string?> { ["confirmed"] = $"{_confirmed}", ["apiKey"] = "key-0815-hidden" };

    public void Stop() => _agent.Stop();
}
