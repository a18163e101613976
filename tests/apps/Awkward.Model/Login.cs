using CommunityToolkit.Mvvm.ComponentModel;

namespace Awkward;

/// <summary>Secrets that their members' names, or the fields bound to them, give away.</summary>
public sealed partial class Login : ObservableObject
{
    /// <summary>Only its password box marks this as a secret.</summary>
    [ObservableProperty] private string _code = "";

    public string ApiKey { get; } = Environment.GetEnvironmentVariable("AWKWARD_VALUE") ?? "key-4711-hidden";

    public string Greeting { get; } = "plain greeting";

    public IReadOnlyList<Account> Accounts { get; } = [new("ann", "ann-hidden"), new("cy", "cy-hidden")];

    public sealed record Account(string User, string Password);
}
