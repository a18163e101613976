using System.Collections;
using Avalonia.Markup.Xaml.Styling;
using Avalonia.Styling;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Finds the dictionaries that a lookup searches, without creating any.</summary>
internal sealed class Resources(ResourceDictionary dictionary) : IDictionaryAccess
{
    public object Identity => dictionary;

    public IEnumerable Keys => dictionary.Keys;

    public object? this[object key]
    {
        get => dictionary[key];
        set => dictionary[key] = value;
    }

    public static IEnumerable<ResourceScope> ScopesOf(StyledElement element)
    {
        var seen = new HashSet<object>();
        for (IStyleHost? host = element; host is not null; host = host.StylingParent)
        {
            var origin = host is StyledElement own ? PropertyReader.Describe(own).Trim('{', '}') : "Application";
            var pending = new Stack<Place>();
            pending.Push(new Place(host.IsStylesInitialized ? host.Styles : null, null, false));
            pending.Push(new Place(Internals.ResourcesOf(host), null, false));
            while (pending.TryPop(out var place))
            {
                if (place.Provider is not { } provider || !seen.Add(provider))
                    continue;
                place = Named(place, provider);
                if (provider is ResourceDictionary { Count: > 0 } found)
                {
                    var entries = new Resources(found);
                    yield return new(entries, origin) { DictionarySource = place.Source, IsStock = place.IsStock };
                }
                foreach (var inner in Inside(place, element.ActualThemeVariant))
                    pending.Push(inner);
            }
        }
    }

    public static string? KeyOf(StyledElement user, object value) => ResourceScope.NameOf(value, ScopesOf(user));

    /// <summary>Whether this very object is a resource anywhere in a provider. No deferred value is created.</summary>
    public static bool Contains(object? provider, object value)
    {
        var seen = new HashSet<object>();
        var pending = new Stack<Place>([new Place(provider, null, false)]);
        while (pending.TryPop(out var place))
        {
            if (place.Provider is not { } next || !seen.Add(next))
                continue;
            if (Internals.EntryTable(next)?.ContainsValue(value) == true)
                return true;
            foreach (var inner in Inside(place, null))
                pending.Push(inner);
        }
        return false;
    }

    public object? KeyOf(object value) =>
        Internals.EntryTable(dictionary)?.FirstOrDefault(entry => entry.Value == value).Key;

    public void Remove(object key) => dictionary.Remove(key);

    public SourcePosition? PositionOf(object key) => Internals.Source(dictionary, key);

    private static Place Named(Place place, object provider)
    {
        var address = ((provider as ResourceInclude)?.Source ?? (provider as StyleInclude)?.Source)?.OriginalString;
        var assembly = provider.GetType().Assembly.GetName().Name ?? "";
        if (assembly.StartsWith("Avalonia.Themes.", StringComparison.Ordinal))
            return place with { Source = provider.GetType().Name, IsStock = true };
        if (IsStockStyles(provider))
            return place with { IsStock = true };
        var isStockFile = address?.StartsWith("avares://Avalonia.", StringComparison.Ordinal) == true;
        return place with { Source = address ?? place.Source, IsStock = place.IsStock || isStockFile };
    }

    // The compiler replaces an include by the styles themselves, so the grid's theme is known only by what it holds.
    private static bool IsStockStyles(object provider) => provider is Styles styles && Internals.Source(styles) is null
        && Internals.ResourcesOf(styles)?.Keys.OfType<Type>()
            .Any(type => type.Name == "DataGrid" && Roles.IsFrameworkType(type)) == true;

    /// <summary>Lists the nested providers, lowest precedence first.</summary>
    private static IEnumerable<Place> Inside(Place place, ThemeVariant? variant)
    {
        var provider = place.Provider;
        IEnumerable<object?> parts = provider switch
        {
            ResourceInclude include => [include.Loaded],
            StyleInclude include => [include.Loaded],
            Styles styles => [.. styles, Internals.ResourcesOf(styles)],
            StyleBase style =>
            [
                .. Internals.ChildrenOf(style),
                Internals.ResourcesOf(style),
            ],
            _ => [.. Internals.MergedInto(provider)],
        };
        var variants = new List<ThemeVariant> { ThemeVariant.Default };
        for (; variant is not null; variant = variant.InheritVariant)
            variants.Insert(1, variant);
        var themed = Internals.ThemesOf(provider);
        return parts.Select(part => place with { Provider = part }).Concat(
            from each in variants
            where themed?.ContainsKey(each) == true
            select place with { Provider = themed![each], Source = $"{place.Source} {each}".Trim() });
    }

    private readonly record struct Place(object? Provider, string? Source, bool IsStock);
}
