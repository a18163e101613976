using System.IO;
using System.Reflection;
using System.Windows.Markup;
using System.Xaml;
using System.Xml;
using Xamine.Probe.Elements;
using Xamine.Probe.Preview;

namespace Xamine.Probe.Wpf.Preview;

/// <summary>Reads the text of a document with WPF's run-time reader, for previews and for reloads.</summary>
internal static class Documents
{
    /// <param name="document">The document, which resolves relative addresses and local types.</param>
    /// <param name="root">The object to fill, or null to create one.</param>
    /// <param name="text">The markup to load instead of the document's own.</param>
    public static object Load(XamlDocument document, object? root, string? text = null)
    {
        using var reader = Read(document, text ?? document.Text);
        return LoadNodes(document, reader, root);
    }

    public static object LoadNodes(XamlDocument document, System.Xaml.XamlReader reader, object? root)
    {
        using var withHandlers = new HandlerReader(reader, root);
        return PreviewInternals.Load(withHandlers, root, AssemblyOf(document), AddressOf(document));
    }

    public static XamlXmlReader Read(XamlDocument document, string text)
    {
        var settings = new XamlXmlReaderSettings
        {
            LocalAssembly = AssemblyOf(document),
            BaseUri = AddressOf(document),
            ProvideLineInfo = true,
            AllowProtectedMembersOnRoot = true,
            CloseInput = true,
        };
        return new XamlXmlReader(XmlReader.Create(new StringReader(text)), PreviewInternals.SchemaContext, settings);
    }

    /// <summary>Fills the root that a shell has handed over, or a view that has no shell.</summary>
    public static void Fill(object root, XamlDocument document)
    {
        if (root is DependencyObject element)
            NameScope.SetNameScope(element, new FieldScope(root, document.Class));
        PreviewInternals.OutsideInitialization(root, () => Load(document, root));
    }

    public static SourcePosition? PositionOf(Exception exception) => exception switch
    {
        System.Windows.Markup.XamlParseException { LineNumber: > 0 } error => new SourcePosition
        {
            File = error.BaseUri is { } address ? SourceFiles.PathOf(address) : "",
            Line = (uint)error.LineNumber,
            Column = (uint)error.LinePosition,
        },
        _ => null,
    };

    private static Assembly AssemblyOf(XamlDocument document) =>
        AppAssemblies.Named(document.Assembly) ?? AppAssemblies.Entry;

    private static Uri AddressOf(XamlDocument document)
    {
        var resource = document.Resource + SourceMap.TagOf(document.File);
        return new(document.Assembly is { } name
            ? $"pack://application:,,,/{name};component/{resource}"
            : document.File);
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
}
