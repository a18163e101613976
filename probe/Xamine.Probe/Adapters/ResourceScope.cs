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

    public bool Has(string key) => Keys().Contains(key);

    /// <summary>Returns a copy, because creating a deferred value changes the dictionary.</summary>
    public List<object> Keys() => [.. Entries.Keys.Cast<object>()];

    public SourcePosition? PositionOf(object key) => Entries.PositionOf(key)
        ?? (Position is { } outer
            ? new SourcePosition { File = outer.File, Line = outer.Line, Column = outer.Column, Inherited = true }
            : null);
}
