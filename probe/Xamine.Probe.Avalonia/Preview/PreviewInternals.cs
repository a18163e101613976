using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.Loader;
using Avalonia.Markup.Xaml;
using Avalonia.Styling;

namespace Xamine.Probe.AvaloniaUi.Preview;

/// <summary>Holds the reflection on Avalonia that only previews and reloads need.</summary>
internal static class PreviewInternals
{
    private const BindingFlags Static = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static;

    private static readonly List<AssemblyBuilder> EarlierCode = [];
    private static Type? _compiler;

    public static Type GlobalClock =>
        Require(typeof(AvaloniaObject).Assembly.GetType("Avalonia.Animation.IGlobalClock"), "IGlobalClock");

    public static void EnterDesignMode() =>
        typeof(Design).GetProperty(nameof(Design.IsDesignMode))?.SetValue(null, true);

    public static AppBuilder BuilderFor(Type app)
    {
        var configure = typeof(AppBuilder).GetMethod(nameof(AppBuilder.Configure), 1, Type.EmptyTypes);
        return Require(configure?.MakeGenericMethod(app).Invoke(null, null) as AppBuilder, "AppBuilder.Configure");
    }

    /// <summary>Returns null when none of the types has the method, which is often private.</summary>
    public static AppBuilder? CallBuildAvaloniaApp(IEnumerable<Type> types) => types
        .Select(type => type.GetMethod("BuildAvaloniaApp", Static, Type.EmptyTypes))
        .FirstOrDefault(method => method is not null)
        ?.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null) as AppBuilder;

    public static void Register(Type service, object instance)
    {
        var bind = typeof(AvaloniaLocator).GetMethod(nameof(AvaloniaLocator.Bind))?.MakeGenericMethod(service);
        var binding = Require(bind?.Invoke(AvaloniaLocator.CurrentMutable, null), "AvaloniaLocator.Bind");
        Require(binding.GetType().GetMethod("ToConstant"), "ToConstant").MakeGenericMethod(service)
            .Invoke(binding, [instance]);
    }

    /// <summary>Only X11's timer can be set.</summary>
    public static void SetFrameRate(int perSecond)
    {
        const BindingFlags Instance = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance;
        var loop = typeof(AvaloniaObject).Assembly.GetType("Avalonia.Rendering.IRenderLoop") is { } type
            ? AvaloniaLocator.Current.GetService(type)
            : null;
        var timer = AvaloniaLocator.Current.GetService<Avalonia.Rendering.IRenderTimer>()
            ?? loop?.GetType().GetField("_timer", Instance)?.GetValue(loop);
        timer?.GetType().GetField("_desiredFps", Instance)?.SetValue(timer, perSecond);
        timer?.GetType().GetField("_timeBetweenTicks", Instance)
            ?.SetValue(timer, TimeSpan.FromSeconds(1.0 / perSecond));
    }

    /// <summary>A class with XAML has this field, which its <c>InitializeComponent</c> tries first.</summary>
    public static void OverridePopulate(Type type, Action<object>? populate) =>
        type.GetField("!XamlIlPopulateOverride", Static)?.SetValue(null, populate);

    public static string? DocumentOf(Exception error) =>
        error.GetType().GetProperty("Document")?.GetValue(error) as string;

    /// <summary>Before 11.3.12 the compiler numbers its documents. Number 0 is the one that we add.</summary>
    public static string FileOf(string document, List<string> files) =>
        document.Split(':') is ["runtimexaml", var number] && int.TryParse(number, out var index)
            ? files.ElementAtOrDefault(index - 1) ?? ""
            : document;

    /// <summary>
    /// Returns the <c>Design.PreviewWith</c> sample of a style or resource file, with the file applied.
    /// </summary>
    public static Control? PreviewOf(object root)
    {
        var owner = root switch { ResourceDictionary => typeof(ResourceDictionary), _ => typeof(AvaloniaObject) };
        var sample = owner.IsInstanceOfType(root)
            ? typeof(Design).GetMethod(nameof(Design.GetPreviewWith), [owner])?.Invoke(null, [root]) as Control
            : null;
        if (root is IStyle style)
            sample?.Styles.Add(style);
        else if (root is ResourceDictionary resources)
            sample?.Resources.MergedDictionaries.Add(resources);
        return sample;
    }

    /// <summary>Returns the method that fills each document's root. None of the app's code runs.</summary>
    public static List<MethodInfo> Compile(
        string compilerFile,
        List<RuntimeXamlLoaderDocument> documents,
        List<string> files,
        RuntimeXamlLoaderConfiguration configuration)
    {
        const string CompilerType = "Avalonia.Markup.Xaml.XamlIl.AvaloniaXamlIlRuntimeCompiler";
        _compiler ??= Require(
            AssemblyLoadContext.Default.LoadFromAssemblyPath(compilerFile).GetType(CompilerType),
            "its run-time compiler");
        configuration.GetType().GetProperty("CreateSourceInfo")?.SetValue(configuration, true);
        foreach (var (document, file) in documents.Zip(files))
            document.GetType().GetProperty("Document")?.SetValue(document, file);
        // The compiler creates each document's root in turn, and this root throws to stop it.
        documents.Insert(
            0,
            new RuntimeXamlLoaderDocument($"<{nameof(ThrowingRoot)} xmlns='using:{typeof(ThrowingRoot).Namespace}'/>"));
        try
        {
            Require(_compiler.GetMethod("LoadGroup", Static), "LoadGroup")
                .Invoke(null, BindingFlags.DoNotWrapExceptions, null, [documents, configuration], null);
        }
        catch (OperationCanceledException)
        {
            // The compiler has compiled all the documents by then.
        }

        var module = Require(_compiler.GetField("_sreBuilder", Static)?.GetValue(null) as ModuleBuilder, "_sreBuilder");
        var builders = module.GetTypes()
            .Where(type => type.Name.StartsWith("Builder_", StringComparison.Ordinal) && !type.IsNested)
            .TakeLast(documents.Count - 1);
        return [.. builders.Select(each => Require(each.GetMethod("__AvaloniaXamlIlPopulate"), "a populate method"))];
    }

    /// <summary>The compiler keeps each type's members, so it would miss those that a C# edit has added.</summary>
    public static void ForgetTypes()
    {
        foreach (var field in _compiler?.GetFields(Static) ?? [])
        {
            var isState = field.Name.StartsWith("_sre", StringComparison.Ordinal);
            if (!isState && field.Name != "_ignoresAccessChecksFromAttribute")
                continue;
            // Templates point into the old code without keeping it alive.
            if (field.GetValue(null) is AssemblyBuilder compiled)
                EarlierCode.Add(compiled);
            if (!field.FieldType.IsValueType)
                field.SetValue(null, null);
        }
    }

    private static T Require<T>(T? found, string name) where T : class =>
        found ?? throw new ProbeException(
            ErrorCode.UnsupportedAction, $"this version of Avalonia cannot compile XAML at run time: it lacks {name}");
}
