using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using System.Security;

namespace Xamine.Probe.Values;

/// <summary>Knows the names, members and typed texts that must not leave the app.</summary>
public sealed class Secrets
{
    private const int ShortestRemembered = 4;

    // A shorter password, such as "admin", may also be an ordinary word on the screen.
    private const int ShortestUnmistakable = 8;
    private const int MaxRemembered = 64;

    private readonly object _gate = new();
    private readonly Dictionary<string, string> _journalNames = [];

    // For each object, its members that secret fields are bound to, and the names of those fields.
    private readonly ConditionalWeakTable<object, ConcurrentDictionary<string, string?>> _guarded = new();
    private volatile ConcurrentDictionary<string, bool> _cache = new();
    private volatile string[] _revealed = [];
    private volatile string[] _remembered = [];

    /// <summary>The names that are secrets to the request that this thread is serving.</summary>
    [field: ThreadStatic]
    public static IReadOnlyList<string>? Concealed { get; internal set; }

    /// <summary>Whether any read of the UI has met a secret.</summary>
    internal static bool HaveBeenShown { get; set; }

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

    /// <summary>Whether the text is a secret that was typed through the probe, and that the app has copied.</summary>
    public bool IsTyped(string text) => !IsOff && text.Length >= ShortestUnmistakable && _remembered.Contains(text);

    /// <summary>Makes a member a secret, whatever it is called, because a secret field is bound to it.</summary>
    public void Guard(object owner, string member, string? fieldName) =>
        _guarded.GetOrCreateValue(owner)[member] = fieldName;

    public bool IsGuarded(object owner, string member) =>
        _guarded.TryGetValue(owner, out var members)
        && members.TryGetValue(member, out var fieldName)
        && !IsRevealed(fieldName)
        && !IsRevealed(member);

    /// <summary>Answers a <see cref="NameSecretCall"/>.</summary>
    internal string? NameOf(NameSecretCall call)
    {
        var text = call.Text;
        var stem = call.Name;
        lock (_gate)
        {
            if (stem is not null && !call.Readable)
                Remember(text);
            if (_journalNames.TryGetValue(text, out var known))
                return stem is not null || text.Length >= ShortestRemembered ? known : null;
            bool IsInText(string secret) => secret.Length >= ShortestUnmistakable && text.Contains(secret);
            if ((stem ?? (_remembered.Any(IsInText) ? "SECRET" : null)) is not { } start)
                return null;
            var name = start;
            for (var number = 2; _journalNames.ContainsValue(name); number++)
                name = $"{start}_{number}";
            return _journalNames[text] = name;
        }
    }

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
        return Protocol.SecretNameParts.Any(part => joined.IndexOf(part, StringComparison.OrdinalIgnoreCase) >= 0);
    }

    private static string[] NamesIn(string path) =>
        path.Split(['.', '[', ']', '(', ')', '{', '}', ' ', ':', '#', '!', ',', '?', '^']);
}
