using System.Reflection;
using Avalonia.Markup.Xaml.XamlIl.Runtime;
using Xamine.Probe.Preview;

namespace Xamine.Probe.AvaloniaUi.Preview;

/// <summary>
/// Compiles edited documents at run time, and makes their classes use them instead of the built ones.
/// </summary>
internal sealed class EditedXaml
{
    private readonly Dictionary<string, Compiled> _compiled = [];
    private readonly RuntimeCompiler _compiler = new();
    private Dictionary<Type, Compiled> _active = [];
    private Compiled? _view;

    /// <summary>Whether the app's resources and styles come from documents that have changed since.</summary>
    public bool IsAppStale { get; set; }

    public void Compile(ShowCall request)
    {
        var wanted = request.Edits.Select(unit => CompileOnce(unit, request.Compiler, isView: false))
            .ToDictionary(compiled => compiled.Root);
        var substitutes = request.Substitutes
            .ToDictionary(each => each.Class, each => CompileOnce(each.Unit, request.Compiler, isView: false));
        SubstituteHook.Fill = (target, name) => substitutes[name].Populate(target);
        _view = CompileOnce(request.View, request.Compiler, isView: true);
        wanted[_view.Root] = _view;
        IsAppStale |= wanted.Keys.Union(_active.Keys)
            .Where(type => !type.IsAssignableTo(typeof(Control)))
            .Any(type => wanted.GetValueOrDefault(type) != _active.GetValueOrDefault(type));
        foreach (var type in _active.Keys.Union(wanted.Keys))
        {
            PreviewInternals.OverridePopulate(
                type, wanted.TryGetValue(type, out var compiled) ? compiled.Populate : null);
        }
        _active = wanted;
    }

    public object CreateView(Func<Type, object> construct)
    {
        var view = _view ?? throw new InvalidOperationException("No view has been compiled.");
        if (view.Root.IsAssignableTo(typeof(Application)))
            throw new ProbeException(ErrorCode.InvalidArgument, "it is the app itself, not a view");
        var uses = view.Uses;
        var made = construct(view.Root);
        // A root with no class of its own has no constructor that fills it.
        if (view.Uses == uses)
            view.Populate(made);
        return made;
    }

    public SourcePosition? PositionOf(Exception exception) => _compiler.PositionOf(exception);

    private Compiled CompileOnce(XamlUnit unit, string compiler, bool isView)
    {
        var key = $"{isView}{unit.Documents[0].File}";
        var texts = string.Concat(unit.Documents.Select(document => document.File + document.Text));
        if (_compiled.TryGetValue(key, out var known) && known.Texts == texts)
            return known;
        var documents = unit.Documents.ConvertAll(document => (document, RuntimeCompiler.ClassOf(document)));
        var populate = _compiler.Compile(documents, compiler, isDesign: isView)[0];
        return _compiled[key] = new Compiled(unit.Documents[0].File, texts, populate);
    }

    private sealed class Compiled(string file, string texts, MethodInfo populate)
    {
        public string Texts => texts;

        public Type Root { get; } = populate.GetParameters()[1].ParameterType;

        public int Uses { get; private set; }

        public void Populate(object root)
        {
            Uses++;
            ViewFiles.Remember(root, file);
            RuntimeCompiler.Populate(populate, XamlIlRuntimeHelpers.CreateRootServiceProviderV3(null), root);
        }
    }
}
