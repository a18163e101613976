using System.Reflection;
using Avalonia.Markup.Xaml.XamlIl.Runtime;
using Xamine.Probe.AvaloniaUi.Preview;
using Xamine.Probe.Elements;
using Xamine.Probe.Reload;

namespace Xamine.Probe.AvaloniaUi.Reload;

internal sealed class XamlCompiler(ILiveMembers members) : IXamlCompiler
{
    private readonly RuntimeCompiler _compiler = new();
    private uint _knownDeltas;

    public Action<object> Compile(XamlUnit unit, string compiler)
    {
        var populate = Compile(unit.Documents.ConvertAll(each => (each, RuntimeCompiler.ClassOf(each))), compiler)[0];
        return root =>
        {
            ViewFiles.Remember(root, SourceMap.WithoutTag(unit.Documents[0].File));
            RuntimeCompiler.Populate(populate, XamlIlRuntimeHelpers.CreateRootServiceProviderV3(null), root);
            MismatchHidingNameScope.Hide(root, RuntimeCompiler.ClassOf(unit.Documents[0]));
        };
    }

    public void Override(XamlDocument document, Action<object>? fill)
    {
        if (RuntimeCompiler.ClassOf(document) is { } type)
            PreviewInternals.OverridePopulate(type, fill);
    }

    public CompiledFragments Compile(XamlPatch patch, List<XamlFragment> fragments, string compiler)
    {
        CompiledFragments CompileAll(bool areUntyped)
        {
            var own = patch.Document;
            var documents = fragments.ConvertAll(fragment =>
            {
                var text = (areUntyped ? fragment.UntypedText : null) ?? fragment.Text;
                var document = new XamlDocument
                {
                    File = own.File,
                    Assembly = own.Assembly,
                    Resource = own.Resource,
                    Text = text,
                };
                return (document, XamlTypes.Find(fragment.Root, own.Assembly));
            });
            var methods = Compile([.. documents, .. patch.Parts.Select(part => (part, (Type?)null))], compiler);
            return new([.. fragments.Zip(methods, (fragment, method) => Loader(patch, fragment, method))], areUntyped);
        }

        try
        {
            return CompileAll(areUntyped: false);
        }
        catch (Exception) when (fragments.Exists(fragment => fragment.UntypedText is not null))
        {
            if (fragments.Count == 1)
                return CompileAll(areUntyped: true);
            // The fragments that compile with their types keep them.
            var halves = fragments.Chunk((fragments.Count + 1) / 2)
                .Select(half => Compile(patch, [.. half], compiler)).ToList();
            return new([.. halves.SelectMany(half => half.Loaders)], halves.Exists(half => half.AreUntyped));
        }
    }

    public IViewNames NamesOf(object root) => ViewNames.Open(root);

    public SourcePosition? PositionOf(Exception exception) => _compiler.PositionOf(exception);

    private Action<FragmentTarget> Loader(XamlPatch patch, XamlFragment fragment, MethodInfo populate) => target =>
    {
        var handlers = new HandlerSource(target.Path[0], fragment.Handlers, patch.Document.Assembly, members);
        var element = target.Path[^1] as StyledElement;
        var scope = element is null ? null : NameScope.GetNameScope(element);
        try
        {
            RuntimeCompiler.Populate(populate, new FragmentServices(target, handlers), target.Path[^1]);
        }
        finally
        {
            // The compiled code gives its root the scope that it was run with.
            element?.SetValue(NameScope.NameScopeProperty, scope ?? AvaloniaProperty.UnsetValue);
        }
    };

    private List<MethodInfo> Compile(List<(XamlDocument, Type?)> documents, string compiler)
    {
        if (_knownDeltas != Deltas.AppliedDeltas.Count)
            PreviewInternals.ForgetTypes();
        _knownDeltas = Deltas.AppliedDeltas.Count;
        return _compiler.Compile(documents, compiler, isDesign: false);
    }
}
