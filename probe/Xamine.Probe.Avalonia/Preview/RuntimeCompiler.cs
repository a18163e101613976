using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Xml;
using Avalonia.Markup.Xaml;
using Xamine.Probe.Preview;

namespace Xamine.Probe.AvaloniaUi.Preview;

/// <summary>Compiles documents with Avalonia's run-time compiler, for previews and for reloads.</summary>
internal sealed class RuntimeCompiler
{
    private List<string> _files = [];
    private SourcePosition? _firstError;

    public static void Populate(MethodInfo populate, IServiceProvider services, object root) =>
        populate.Invoke(null, BindingFlags.DoNotWrapExceptions, null, [services, root], null);

    public static Type? ClassOf(XamlDocument document) =>
        document.Class is { } name ? AppAssemblies.Named(document.Assembly)?.GetType(name) : null;

    /// <summary>Returns the method that fills each document's root.</summary>
    /// <param name="documents">The documents, each with the type of its root if it is to fill an object.</param>
    /// <param name="compiler">The path of the compiler's assembly.</param>
    /// <param name="isDesign">Whether design data counts.</param>
    public List<MethodInfo> Compile(List<(XamlDocument Document, Type? Root)> documents, string compiler, bool isDesign)
    {
        var first = documents[0].Document;
        var assembly = AppAssemblies.Named(first.Assembly) ?? AppAssemblies.Entry;
        var configuration = new RuntimeXamlLoaderConfiguration
        {
            LocalAssembly = assembly,
            DesignMode = isDesign,
            UseCompiledBindingsByDefault = first.Assembly is not null && CompilesBindings(assembly),
            DiagnosticHandler = RecordDiagnostic,
        };
        var sources = documents.ConvertAll(each =>
            new RuntimeXamlLoaderDocument(AddressOf(each.Document), Uninitialized(each.Root), each.Document.Text));
        (_files, _firstError) = (documents.ConvertAll(each => each.Document.File), null);
        return PreviewInternals.Compile(compiler, sources, _files, configuration);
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

    /// <summary>Without an instance, the compiler would need a constructor that has no parameters.</summary>
    [SuppressMessage("Usage", "CA1816", Justification = "No constructor has run, so no finalizer may.")]
    private static object? Uninitialized(Type? type)
    {
        if (type is not { IsAbstract: false })
            return null;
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
}
