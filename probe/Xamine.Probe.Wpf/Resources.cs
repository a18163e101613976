using System.Collections;

namespace Xamine.Probe.Wpf;

/// <summary>Finds the dictionaries that a lookup searches, without creating any.</summary>
internal sealed class Resources(ResourceDictionary dictionary) : IDictionaryAccess
{
    public object Identity => dictionary;

    public IEnumerable Keys => dictionary.Keys;

    public object? this[object key]
    {
        get => Internals.ResourceOf(dictionary, key);
        set => dictionary[key] = value;
    }

    public static IEnumerable<ResourceScope> ScopesOf(DependencyObject element, IElementTree<DependencyObject> tree) =>
        ScopesOf(element, tree.Parent);

    public static string? KeyOf(DependencyObject user, object value) => ResourceScope.NameOf(value, ScopesOf(user));

    public static IEnumerable<ResourceScope> ScopesOf(DependencyObject element) =>
        ScopesOf(element, child => child is Visual ? VisualTreeHelper.GetParent(child) : null);

    private static IEnumerable<ResourceScope> ScopesOf(
        DependencyObject element, Func<DependencyObject, DependencyObject?> visualParent)
    {
        var seen = new HashSet<object>();
        IEnumerable<ResourceScope> Scopes(object? owner, string origin) =>
            from dictionary in Within(Internals.ResourcesOf(owner), seen)
            where dictionary.Count > 0
            select new ResourceScope(new Resources(dictionary), origin)
            {
                DictionarySource = dictionary.Source?.OriginalString,
                IsStock = IsStock(dictionary),
                Position = Internals.Source(dictionary)
                    ?? (dictionary.Source is null ? Internals.Source(owner!) : Internals.FileOf(dictionary)),
            };

        // A lookup follows the logical tree, and the visual one where that ends.
        DependencyObject? Parent(DependencyObject child) => LogicalTreeHelper.GetParent(child) ?? visualParent(child);
        for (var current = element; current is not null; current = Parent(current))
        {
            var name = PropertyReader.Describe(current).Trim('{', '}');
            var own = current as FrameworkElement;
            var template = own is null ? null : Internals.TemplateOf(own);
            var ofStyles = CandidateReader.Chain(own?.Style).SelectMany(style => Scopes(style, $"the style of {name}"));
            var ofTemplate = Scopes(template, $"the template of {name}");
            foreach (var scope in Scopes(current, name).Concat(ofStyles).Concat(ofTemplate))
                yield return scope;
        }

        var app = Application.Current?.CheckAccess() == true ? Application.Current : null;
        foreach (var scope in Scopes(app, "Application"))
            yield return scope;
    }

    /// <summary>Lists a dictionary and those merged into it, each once, highest precedence first.</summary>
    public static IEnumerable<ResourceDictionary> Within(ResourceDictionary? outermost, HashSet<object>? seen = null)
    {
        if (outermost is null)
            yield break;
        seen ??= [];
        var pending = new Stack<ResourceDictionary>([outermost]);
        while (pending.Count > 0)
        {
            var next = pending.Pop();
            var address = next.Source;
            var isUnambiguous = address is not null && (address.IsAbsoluteUri || address.OriginalString.Contains(';'));
            if (!seen.Add(isUnambiguous ? next.Source : next))
                continue;
            yield return next;
            foreach (var merged in next.MergedDictionaries.Where(merged => merged is not null))
                pending.Push(merged);
        }
    }

    public static bool IsStock(ResourceDictionary dictionary) => Internals.IsStockFile(dictionary.Source);

    public object? KeyOf(object value) =>
        Internals.StoredResources(dictionary).FirstOrDefault(entry => entry.Value == value).Key;

    public void Remove(object key) => dictionary.Remove(key);

    public SourcePosition? PositionOf(object key)
    {
        var value = Internals.StoredResources(dictionary).FirstOrDefault(entry => key.Equals(entry.Key)).Value;
        return value is DependencyObject or Style or FrameworkTemplate ? Internals.Source(value) : null;
    }
}
