using System.Windows.Markup;
using Xamine.Probe.Reload;
using Xamine.Probe.Wpf.Preview;

namespace Xamine.Probe.Wpf.Reload;

/// <summary>WPF has no compiler at run time, so each use reads the text.</summary>
internal sealed class XamlCompiler : IXamlCompiler
{
    private readonly EditedXaml _edited = new() { KeepsNavigation = true };
    private uint _knownDeltas;

    public Action<object> Compile(XamlUnit unit, string compiler)
    {
        var document = unit.Documents[0];
        if (_knownDeltas != Deltas.AppliedDeltas.Count)
            PreviewInternals.ForgetTypes();
        _knownDeltas = Deltas.AppliedDeltas.Count;
        DocumentCheck.Run(document, document.Class is { } name ? XamlTypes.FindClass(name, document.Assembly) : null);
        return root => Documents.Fill(root, document);
    }

    public void Override(XamlDocument document, Action<object>? fill) => _edited.Override(document, fill);

    public CompiledFragments Compile(XamlPatch patch, List<XamlFragment> fragments, string compiler) =>
        new(fragments.ConvertAll<Action<FragmentTarget>>(each => target => Load(patch.Document, each, target)));

    public IViewNames NamesOf(object root) => new ViewNames(root);

    public SourcePosition? PositionOf(Exception exception) => Documents.PositionOf(exception);

    private static void Load(XamlDocument document, XamlFragment fragment, FragmentTarget target)
    {
        var root = target.Path[0];
        var origin = (root as ResourceDictionary as IUriContext)?.BaseUri;
        using var text = Documents.Read(document, fragment.Text);
        using var reader = new FragmentReader(text, target.Path);
        try
        {
            Documents.LoadNodes(document, reader, root);
        }
        catch (Exception thrown)
        {
            PreviewInternals.EndInitialization(root);
            // WPF's own message for this names neither the setter nor the property.
            if (thrown is XamlParseException error
                && error.GetBaseException() is ArgumentNullException { ParamName: "property" })
            {
                const string Message = "The type that the style or template is for has no such property.";
                throw new XamlParseException(Message, error.LineNumber, error.LinePosition);
            }
            throw;
        }
        finally
        {
            // The load gives a dictionary its own address as its base, and its relative Source then names another file.
            if (root is ResourceDictionary { Source: not null } dictionary)
                ((IUriContext)dictionary).BaseUri = origin;
        }
    }
}
