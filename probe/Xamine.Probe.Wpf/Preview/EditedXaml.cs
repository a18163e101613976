using System.IO;
using System.Reflection;
using System.Resources;
using System.Windows.Markup;
using System.Xaml;
using System.Xml;
using Xamine.Probe.Preview;

namespace Xamine.Probe.Wpf.Preview;

/// <summary>
/// Makes WPF load a document's edited text instead of the built one. WPF gets an empty compiled shell that hands
/// over its root, so the text is loaded inside <c>InitializeComponent</c>, where the app's code expects it.
/// </summary>
internal sealed class EditedXaml
{
    private readonly HashSet<Assembly> _hooked = [];
    private Dictionary<string, XamlDocument> _edited = [];
    private XamlDocument? _opened;

    public EditedXaml() => RootHook.OnRoot =
        root => Fill(root, _opened ?? throw new InvalidOperationException("No document is being read."));

    /// <param name="document">The document, which resolves relative addresses and local types.</param>
    /// <param name="root">The object to fill, or null to create one.</param>
    /// <param name="text">The markup to load instead of the document's own.</param>
    public static object Load(XamlDocument document, object? root, string? text = null)
    {
        var assembly = AppAssemblies.Named(document.Assembly) ?? AppAssemblies.Entry;
        var address = document.Assembly is null ? new Uri(document.File) : AddressOf(document);
        var settings = new XamlXmlReaderSettings
        {
            LocalAssembly = assembly,
            BaseUri = address,
            ProvideLineInfo = true,
            AllowProtectedMembersOnRoot = true,
        };
        using var xml = XmlReader.Create(new StringReader(text ?? document.Text));
        using var reader = new XamlXmlReader(xml, System.Windows.Markup.XamlReader.GetWpfSchemaContext(), settings);
        using var withHandlers = new HandlerReader(reader, root);
        return PreviewInternals.Load(withHandlers, root, assembly, address);
    }

    public void Use(ShowCall request)
    {
        _edited = request.Edits.Select(unit => unit.Documents[0])
            .ToDictionary(document => KeyOf(document.Assembly, Path.ChangeExtension(document.Resource, ".baml")));
        var substitutes = request.Substitutes.ToDictionary(each => each.Class, each => each.Unit.Documents[0]);
        SubstituteHook.Fill = (target, name) => Fill(target, substitutes[name]);
        foreach (var document in _edited.Values)
        {
            if (AppAssemblies.Named(document.Assembly) is { } assembly && _hooked.Add(assembly))
            {
                PreviewInternals.ReplaceResources(
                    assembly, new Resources(assembly, name => ShellFor(KeyOf(document.Assembly, name))));
            }
        }
    }

    private static Uri AddressOf(XamlDocument document) =>
        new($"pack://application:,,,/{document.Assembly};component/{document.Resource}");

    private static string KeyOf(string? assembly, string resource) =>
        $"{assembly}/{Uri.UnescapeDataString(resource)}".ToLowerInvariant();

    private UnmanagedMemoryStream? ShellFor(string key)
    {
        if (!_edited.TryGetValue(key, out var document))
            return null;
        _opened = document;
        var own = typeof(EditedXaml).Assembly;
        return new ResourceManager($"{own.GetName().Name}.g", own).GetStream(
            document.IsDictionary ? "preview/dictionaryshell.baml" : "preview/elementshell.baml",
            System.Globalization.CultureInfo.InvariantCulture);
    }

    private static void Fill(object root, XamlDocument document)
    {
        if (root is DependencyObject element)
            NameScope.SetNameScope(element, new FieldScope(root, document.Class));
        PreviewInternals.OutsideInitialization(root, () => Load(document, root));
    }

    /// <summary>Sets the field of each named element as soon as it has its name, as compiled XAML does.</summary>
    private sealed class FieldScope(object root, string? className) : NameScope, INameScope
    {
        private readonly Type? _class = className is null ? null : AppAssemblies.Find(className);

        void INameScope.RegisterName(string name, object scopedElement)
        {
            RegisterName(name, scopedElement);
            PreviewInternals.SetNamedField(_class, root, name, scopedElement);
        }
    }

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
