using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Xml;
using Avalonia.Markup.Xaml;
using Avalonia.Markup.Xaml.XamlIl.Runtime;
using Xamine.Probe.Preview;

namespace Xamine.Probe.AvaloniaUi.Preview;

/// <summary>
/// Compiles edited documents at run time, and makes their classes use them instead of the built ones.
/// </summary>
internal sealed class EditedXaml
{
    private readonly Dictionary<string, Compiled> _compiled = [];
    private Dictionary<Type, Compiled> _active = [];
    private Compiled? _view;
    private List<string> _files = [];
    private SourcePosition? _firstError;

    /// <summary>Whether the app's resources and styles come from documents that have changed since.</summary>
    public bool IsAppStale { get; set; }

    public void Compile(ShowCall request)
    {
        _firstError = null;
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

    public SourcePosition? PositionOf(Exception exception)
    {
        if (exception is not XmlException { LineNumber: > 0 } error)
            return null;
        return _firstError ?? new SourcePosition
        {
            File = PreviewInternals.FileOf(PreviewInternals.DocumentOf(error) ?? "", _files),
            Line = (uint)error.LineNumber,
            Column = (uint)error.LinePosition,
        };
    }

    private Compiled CompileOnce(XamlUnit unit, string compiler, bool isView)
    {
        var key = $"{isView}{unit.Documents[0].File}";
        var texts = string.Concat(unit.Documents.Select(document => document.File + document.Text));
        if (_compiled.TryGetValue(key, out var known) && known.Texts == texts)
            return known;
        var assembly = AppAssemblies.Named(unit.Documents[0].Assembly) ?? AppAssemblies.Entry;
        var configuration = new RuntimeXamlLoaderConfiguration
        {
            LocalAssembly = assembly,
            DesignMode = isView,
            UseCompiledBindingsByDefault = unit.Documents[0].Assembly is not null && CompilesBindings(assembly),
            DiagnosticHandler = RecordDiagnostic,
        };
        var documents = unit.Documents
            .Select(each => new RuntimeXamlLoaderDocument(AddressOf(each), UninitializedRoot(each), each.Text));
        _files = [.. unit.Documents.Select(document => document.File)];
        var populate = PreviewInternals.Compile(compiler, [.. documents], _files, configuration);
        return _compiled[key] = new Compiled(_files[0], texts, populate);
    }

    /// <summary>Without an instance, the compiler would need a constructor that has no parameters.</summary>
    [SuppressMessage("Usage", "CA1816", Justification = "No constructor has run, so no finalizer may.")]
    private static object? UninitializedRoot(XamlDocument document)
    {
        if (document.Class is null
            || AppAssemblies.Named(document.Assembly)?.GetType(document.Class) is not { IsAbstract: false } type)
        {
            return null;
        }
        var blank = System.Runtime.CompilerServices.RuntimeHelpers.GetUninitializedObject(type);
        GC.SuppressFinalize(blank);
        return blank;
    }

    private static bool CompilesBindings(Assembly assembly) => assembly.GetCustomAttributes<AssemblyMetadataAttribute>()
        .Where(entry => entry.Key == "AvaloniaUseCompiledBindingsByDefault")
        .Any(entry => bool.TryParse(entry.Value, out var isOn) && isOn);

    private static Uri AddressOf(XamlDocument document) =>
        new($"avares://{document.Assembly ?? AppAssemblies.Entry.GetName().Name}/{document.Resource}");

    private RuntimeXamlDiagnosticSeverity RecordDiagnostic(RuntimeXamlDiagnostic diagnostic)
    {
        if (diagnostic.Severity >= RuntimeXamlDiagnosticSeverity.Error
            && diagnostic is { Document: { } document, LineNumber: { } line })
        {
            var (file, column) = (PreviewInternals.FileOf(document, _files), diagnostic.LinePosition ?? 0);
            _firstError ??= new SourcePosition { File = file, Line = (uint)line, Column = (uint)column };
        }
        return diagnostic.Severity;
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
            populate.Invoke(
                null,
                BindingFlags.DoNotWrapExceptions,
                null,
                [XamlIlRuntimeHelpers.CreateRootServiceProviderV3(null), root],
                null);
        }
    }
}
