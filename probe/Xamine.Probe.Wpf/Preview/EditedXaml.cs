using System.Collections.Concurrent;
using System.IO;
using System.Reflection;
using System.Resources;
using Xamine.Probe.Preview;

namespace Xamine.Probe.Wpf.Preview;

/// <summary>
/// Makes WPF load a document's edited text instead of the built one. WPF gets an empty compiled shell that hands
/// over its root, so the text is loaded inside <c>InitializeComponent</c>, where the app's code expects it.
/// </summary>
internal sealed class EditedXaml
{
    [ThreadStatic]
    private static Action<object>? _fillOpened;

    private readonly HashSet<Assembly> _hooked = [];
    private readonly ConcurrentDictionary<string, Edited> _edited = new();

    public EditedXaml() => RootHook.OnRoot =
        root => (_fillOpened ?? throw new InvalidOperationException("No document is being read."))(root);

    /// <summary>Whether a view that WPF creates from its address, as a frame does, gets the built text.</summary>
    public bool KeepsNavigation { get; init; }

    public void Use(ShowCall request)
    {
        _edited.Clear();
        foreach (var document in request.Edits.Select(unit => unit.Documents[0]))
            Override(document, root => Documents.Fill(root, document));
        var substitutes = request.Substitutes.ToDictionary(each => each.Class, each => each.Unit.Documents[0]);
        SubstituteHook.Fill = (target, name) => Documents.Fill(target, substitutes[name]);
    }

    /// <summary>Without <paramref name="fill"/>, the built text counts again.</summary>
    public void Override(XamlDocument document, Action<object>? fill)
    {
        var key = KeyOf(document.Assembly, Path.ChangeExtension(document.Resource, ".baml"));
        if (fill is null)
            _edited.TryRemove(key, out _);
        else
            _edited[key] = new Edited(document, fill);
        if (AppAssemblies.Named(document.Assembly) is { } assembly && _hooked.Add(assembly))
        {
            PreviewInternals.ReplaceResources(
                assembly, new Resources(assembly, name => ShellFor(KeyOf(document.Assembly, name))));
        }
    }

    private static string KeyOf(string? assembly, string resource) =>
        $"{assembly}/{Uri.UnescapeDataString(resource)}".ToLowerInvariant();

    private UnmanagedMemoryStream? ShellFor(string key)
    {
        if (!_edited.TryGetValue(key, out var edited))
            return null;
        // A shell cannot say which class to create.
        if (KeepsNavigation && edited.Document.Class is not null && !PreviewInternals.IsInInitializeComponent())
            return null;
        _fillOpened = edited.Fill;
        var own = typeof(EditedXaml).Assembly;
        return new ResourceManager($"{own.GetName().Name}.g", own).GetStream(
            edited.Document.IsDictionary ? "preview/dictionaryshell.baml" : "preview/elementshell.baml",
            System.Globalization.CultureInfo.InvariantCulture);
    }

    private sealed record Edited(XamlDocument Document, Action<object> Fill);

    private sealed class Resources(Assembly assembly, Func<string, Stream?> shellFor)
        : ResourceManager($"{assembly.GetName().Name}.g", assembly)
    {
        protected override ResourceSet InternalGetResourceSet(
            System.Globalization.CultureInfo culture, bool createIfNotExists, bool tryParents) =>
            new Set(base.InternalGetResourceSet(culture, createIfNotExists, tryParents), shellFor);
    }

    private sealed class Set(ResourceSet? built, Func<string, Stream?> shellFor) : ResourceSet
    {
        public override object? GetObject(string name, bool ignoreCase) =>
            shellFor(name) ?? built?.GetObject(name, ignoreCase);
    }
}
