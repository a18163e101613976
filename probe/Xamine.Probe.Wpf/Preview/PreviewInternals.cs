using System.ComponentModel;
using System.Reflection;
using System.Resources;
using System.Windows.Threading;
using System.Xaml.Permissions;
using Xamine.Probe.Preview;

namespace Xamine.Probe.Wpf.Preview;

/// <summary>Holds the reflection on WPF that previews need, and that reloads share.</summary>
internal static class PreviewInternals
{
    private const BindingFlags Any =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    /// <summary>The current time of the clock that animations read.</summary>
    public static TimeSpan AnimationTime =>
        Call(Clock.PropertyType, Clock.GetValue(TimeManager), "get_CurrentTime") as TimeSpan? ?? default;

    public static System.Xaml.XamlSchemaContext SchemaContext { get; private set; } =
        System.Windows.Markup.XamlReader.GetWpfSchemaContext();

    private static PropertyInfo Clock => Require(TimeManager.GetType().GetProperty("Clock"), "TimeManager.Clock");

    private static object TimeManager
    {
        get
        {
            var context = Call(
                typeof(Visual).Assembly.GetType("System.Windows.Media.MediaContext"),
                null,
                "From",
                Dispatcher.CurrentDispatcher);
            return Require(Call(context?.GetType(), context, "get_TimeManager"), "TimeManager");
        }
    }

    /// <summary>A context keeps each type's members, so it would miss those that a C# edit has added.</summary>
    public static void ForgetTypes() => SchemaContext = Require(
        Call(typeof(System.Windows.Markup.XamlReader), null, "CreateXamlSchemaContext", false)
            as System.Xaml.XamlSchemaContext,
        "CreateXamlSchemaContext");

    public static void ReplaceAnimationClock(Func<TimeSpan> now) =>
        Clock.SetValue(TimeManager, Interceptor.For(Clock.PropertyType, (_, _) => now()));

    public static void TickAnimations() => Call(TimeManager.GetType(), TimeManager, "Tick");

    /// <summary>Returns one of WPF's own message formats, in the current UI culture.</summary>
    public static string? MessageFormat(string name)
    {
        var strings = typeof(Window).Assembly.GetType("System.Windows.SR");
        var manager = strings?.GetProperty("ResourceManager", Any)?.GetValue(null) as ResourceManager;
        return manager?.GetString(name, System.Globalization.CultureInfo.CurrentUICulture);
    }

    /// <summary>The public reader cannot fill an object that exists.</summary>
    public static object Load(System.Xaml.XamlReader reader, object? root, Assembly local, Uri address)
    {
        var access = root is null
            ? XamlAccessLevel.AssemblyAccessTo(local)
            : XamlAccessLevel.PrivateAccessTo(root.GetType());
        var loader = typeof(Window).Assembly.GetType("System.Windows.Markup.WpfXamlLoader");
        return Require(Call(loader, null, "LoadBaml", reader, false, root, access, address), "LoadBaml");
    }

    public static void ReplaceResources(Assembly assembly, ResourceManager resources)
    {
        var container = typeof(Window).Assembly.GetType("MS.Internal.AppModel.ResourceContainer");
        // WPF keeps one reader for each way of naming the assembly, and generated code may add the version.
        var identity = assembly.GetName();
        foreach (var name in new[] { identity.Name, $"{identity.Name};V{identity.Version}" })
        {
            const string Getter = "GetResourceManagerWrapper";
            var address = new Uri($"/{name};component/any.xaml", UriKind.Relative);
            var wrapper = Require(Call(container, null, Getter, address, null, null), Getter);
            Require(wrapper.GetType().GetField("_resourceManager", Any), "_resourceManager")
                .SetValue(wrapper, resources);
        }
    }

    /// <summary>A shell's reader has called <c>BeginInit</c>, which the text's reader is about to call too.</summary>
    public static void OutsideInitialization(object root, Action load)
    {
        var wasPending = IsInitializing(root);
        if (wasPending)
            SetInitializing(root, false);
        load();
        if (wasPending)
            SetInitializing(root, true);
    }

    /// <summary>A load that throws never calls <c>EndInit</c>, and the next would fail on that.</summary>
    public static void EndInitialization(object root)
    {
        if (IsInitializing(root))
            (root as ISupportInitialize)?.EndInit();
    }

    /// <summary>Sets the field that the XAML compiler generates for a named element.</summary>
    public static void SetNamedField(Type? viewClass, object view, string name, object element)
    {
        if (viewClass?.GetField(name, Any) is { IsStatic: false } field && field.FieldType.IsInstanceOfType(element))
            field.SetValue(view, element);
    }

    /// <summary>Returns whether WPF is loading a document into an object that exists.</summary>
    public static bool IsInInitializeComponent() => new System.Diagnostics.StackTrace().GetFrames()
        .Select(frame => frame.GetMethod())
        .FirstOrDefault(method => method?.DeclaringType == typeof(Application) || method?.Name == "InitializeComponent")
        is { } caller && (caller.Name == "InitializeComponent" || caller.GetParameters() is [{ Name: "component" }, _]);

    /// <summary>An app with no XAML has no such method.</summary>
    public static void InitializeAgain(Application app)
    {
        app.GetType().GetField("_contentLoaded", Any)?.SetValue(app, false);
        app.GetType().GetMethod("InitializeComponent", Any, Type.EmptyTypes)
            ?.Invoke(app, BindingFlags.DoNotWrapExceptions, null, null, null);
    }

    /// <summary>Returns null before .NET 9, which added theme modes.</summary>
    public static string? ThemeModeOf(Application app) =>
        typeof(Application).GetProperty("ThemeMode")?.GetValue(app)?.ToString();

    public static void SetThemeMode(Application app, string mode)
    {
        if (typeof(Application).GetProperty("ThemeMode") is { } property && ThemeModeOf(app) != mode)
            property.SetValue(app, property.PropertyType.GetProperty(mode)?.GetValue(null));
    }

    private static bool IsInitializing(object root) => root switch
    {
        FrameworkElement =>
            Call(typeof(FrameworkElement), root, "ReadInternalFlag", InternalFlag("InitPending")) is true,
        ResourceDictionary => Call(typeof(ResourceDictionary), root, "get_IsInitializePending") is true,
        _ => root is ISupportInitialize,
    };

    private static void SetInitializing(object root, bool isPending)
    {
        if (root is FrameworkElement)
            Call(typeof(FrameworkElement), root, "WriteInternalFlag", InternalFlag("InitPending"), isPending);
        else if (isPending)
            (root as ISupportInitialize)?.BeginInit();
        else
            (root as ISupportInitialize)?.EndInit();
    }

    public static object? Call(Type? type, object? target, string name, params object?[] arguments)
    {
        var method = type?.GetMethods(Any)
            .FirstOrDefault(each => each.Name == name && each.GetParameters().Length == arguments.Length);
        return Require(method, name).Invoke(target, BindingFlags.DoNotWrapExceptions, null, arguments, null);
    }

    public static T Require<T>(T? found, string name) where T : class =>
        found ?? throw new ProbeException(
            ErrorCode.UnsupportedAction, $"this version of WPF cannot load edited XAML: it lacks {name}");

    private static object InternalFlag(string name) =>
        Enum.Parse(Require(typeof(Window).Assembly.GetType("System.Windows.InternalFlags"), "InternalFlags"), name);
}
