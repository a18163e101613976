using Xamine.Probe.Hosting;

namespace Xamine.Probe.Adapters;

/// <summary>One resource dictionary's own entries, without those that are merged into it.</summary>
public sealed class ResourceScope(IDictionaryAccess entries, string origin)
{
    public IDictionaryAccess Entries { get; } = entries;

    public string Origin { get; } = origin;

    /// <summary>The file of a merged dictionary, or the name of a theme variant.</summary>
    public string? DictionarySource { get; set; }

    /// <summary>Whether the dictionary is part of the framework's own theme.</summary>
    public bool IsStock { get; set; }

    /// <summary>The position of the dictionary, or of its owner.</summary>
    public SourcePosition? Position { get; set; }

    /// <summary>Lists the keys that can be suggested for a misspelt one.</summary>
    public static List<string> Names(IEnumerable<ResourceScope> scopes) =>
        [.. scopes.SelectMany(scope => scope.Keys()).OfType<string>().Distinct().Take(2000)];

    /// <summary>Returns the key under which the app keeps this very object.</summary>
    public static string? NameOf(object value, IEnumerable<ResourceScope> scopes) => scopes
        .Where(scope => !scope.IsStock)
        .Select(scope => scope.Entries.KeyOf(value))
        .FirstOrDefault(key => key is not null) as string;

    /// <summary>Lists the app's resources that have the key of this very object, and come later in a lookup.</summary>
    public static List<TValue> ShadowedBy<TValue>(TValue value, IEnumerable<ResourceScope> scopes) where TValue : class
    {
        var shadowed = new List<TValue>();
        var files = new HashSet<string>();
        object? key = null;
        foreach (var scope in scopes.Where(scope => !scope.IsStock))
        {
            var isFirst = key is null;
            key ??= scope.Entries.KeyOf(value);
            if (key is null || !scope.Keys().Contains(key))
                continue;
            // A file that is merged in two places does not shadow itself.
            var isNewFile = scope.DictionarySource is not { } file || files.Add(file);
            if (!isFirst && isNewFile && scope.TryCreate(key) is TValue other)
                shadowed.Add(other);
        }
        return shadowed;
    }

    public bool Has(string key) => Keys().Contains(key);

    /// <summary>Returns a copy, because creating a deferred value changes the dictionary.</summary>
    public List<object> Keys() => [.. Entries.Keys.Cast<object>()];

    public SourcePosition? PositionOf(object key) => Entries.PositionOf(key)
        ?? (Position is { } outer
            ? new SourcePosition { File = outer.File, Line = outer.Line, Column = outer.Column, Inherited = true }
            : null);

    /// <summary>Returns null where creating the value throws, because such a resource applies to nothing.</summary>
    public object? TryCreate(object key)
    {
        object? value = null;
        Faults.Ignore(() => value = Entries[key]);
        return value;
    }
}
