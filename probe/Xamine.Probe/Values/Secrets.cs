using System.Collections.Concurrent;
using System.Security;

namespace Xamine.Probe.Values;

/// <summary>Decides, by name and type alone, which values must not leave the app.</summary>
public sealed class Secrets
{
    private const int ShortestRemembered = 4;
    private const int MaxRemembered = 64;

    private static readonly string[] Fragments =
    [
        "password", "passwd", "pwd", "secret", "apikey", "connectionstring", "connstr", "credential", "privatekey",
        "sharedkey", "cookie", "sessionkey", "authorization", "authtoken", "authkey", "accesstoken", "bearertoken",
        "refreshtoken", "sessiontoken", "sastoken", "jwttoken",
    ];

    private readonly object _gate = new();
    private volatile ConcurrentDictionary<string, bool> _cache = new();
    private volatile string[] _revealed = [];
    private volatile string[] _remembered = [];

    /// <summary>The names that are secrets to the request that this thread is serving.</summary>
    [field: ThreadStatic]
    public static IReadOnlyList<string>? Concealed { get; internal set; }

    /// <summary>Whether the app has switched redaction off.</summary>
    internal bool IsOff { get; set; }

    /// <summary>Whether a name, or any name in a binding path, marks a secret.</summary>
    public bool IsSecret(string? nameOrPath)
    {
        if (nameOrPath is null || IsOff)
            return false;
        var cache = _cache;
        if (cache.TryGetValue(nameOrPath, out var secret))
            return secret;
        secret = NamesIn(nameOrPath).Any(name => HasFragment(name) && !IsRevealed(name));
        if (cache.Count < 10_000)
            cache[nameOrPath] = secret;
        return secret;
    }

    public bool IsSecret(string nameOrPath, Type type) =>
        type == typeof(SecureString) || (CanBeSecret(type) && IsSecret(nameOrPath));

    public bool IsRevealed(string? name) =>
        IsOff || (name is not null && _revealed.Contains(name, StringComparer.OrdinalIgnoreCase));

    /// <summary>Booleans, enums and commands reveal nothing, whatever they are called.</summary>
    public static bool CanBeSecret(Type type)
    {
        var plain = Nullable.GetUnderlyingType(type) ?? type;
        return plain != typeof(bool) && !plain.IsEnum && !ValueText.IsCommand(plain);
    }

    /// <summary>Removes from a message the secrets that were typed through the probe.</summary>
    public string Scrub(string message) =>
        _remembered.Aggregate(message, (text, secret) => text.Replace(secret, Protocol.Redacted));

    internal void Reveal(IEnumerable<string> names)
    {
        lock (_gate)
        {
            _revealed = [.. _revealed.Union(names)];
            _cache = new();
        }
    }

    internal void Remember(string secret)
    {
        if (secret.Length < ShortestRemembered)
            return;

        // The longest comes first, so that replacing a shorter secret cannot leave part of a longer one.
        lock (_gate)
        {
            _remembered =
                [.. new[] { secret }.Union(_remembered).Take(MaxRemembered).OrderByDescending(text => text.Length)];
        }
    }

    private static bool HasFragment(string name)
    {
        var joined = name.Replace("_", "").Replace("-", "");
        return Fragments.Any(fragment => joined.IndexOf(fragment, StringComparison.OrdinalIgnoreCase) >= 0);
    }

    private static string[] NamesIn(string path) =>
        path.Split(['.', '[', ']', '(', ')', '{', '}', ' ', ':', '#', '!', ',', '?', '^']);
}
