using System.Collections;
using System.Collections.Concurrent;
using System.Globalization;
using System.Reflection;
using Avalonia.Data;
using Avalonia.Data.Converters;
using Avalonia.Data.Core;
using Avalonia.Input;
using Avalonia.Styling;
using Avalonia.Threading;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Holds all reflection on Avalonia. A missing member reads as null, and disables one feature.</summary>
internal static class Internals
{
    private const BindingFlags Any =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static
        | BindingFlags.DeclaredOnly;

    private static readonly ConcurrentDictionary<(Type, string), MemberInfo?> Members = new();
    private static readonly Lazy<MethodInfo?> SourceGetter = new(() => SourceInfoGetter(typeof(object)));
    private static readonly Lazy<MethodInfo?> KeyedSourceGetter =
        new(() => SourceInfoGetter(typeof(IResourceDictionary), typeof(object)));

    /// <summary>Reading <c>Dispatcher.UIThread</c> before the app does would create it, on the wrong thread.</summary>
    public static bool UiThreadExists => Read(typeof(Dispatcher), null, "s_uiThread") is not null;

    /// <summary>Whether this version can record where XAML made an object, as 11.3.12 and later ones do.</summary>
    public static bool RecordsSources => SourceGetter.Value is not null;

    /// <summary>The public property came with 11.3.4.</summary>
    public static bool IsDialog(Window window) =>
        Get<bool?>(window, "IsDialog") ?? Get<bool>(window, "_showingAsDialog");

    /// <summary>A version without the property lets every window be minimized.</summary>
    public static bool CanMinimize(Window window) => Get<bool?>(window, "CanMinimize") ?? true;

    public static bool CanMaximize(Window window) => Get<bool?>(window, "CanMaximize") ?? window.CanResize;

    /// <summary>The method that the XAML compiler has added to a class, or null for a class without XAML.</summary>
    public static MethodInfo? PopulateMethod(Type type) => type.GetMethod("!XamlIlPopulate", Any);

    /// <summary>Makes layout and styling report to listeners, and returns false before 11.3, which cannot.</summary>
    public static bool StartActivities()
    {
        var type = typeof(Dispatcher).Assembly.GetType("Avalonia.Diagnostics.Diagnostic");
        if (type?.GetMethod("InitActivitySource", Any) is not { } start)
            return false;
        if (Read(type, null, "s_activitySource") is null)
            start.Invoke(null, null);
        return true;
    }

    /// <summary>Every window and native popup that is being drawn.</summary>
    public static IEnumerable<TopLevel> RenderingTopLevels()
    {
        var type = typeof(Dispatcher).Assembly.GetType("Avalonia.Media.MediaContext");
        var context = type is null ? null : Read(type, null, "Instance");
        return Get<IDictionary>(context, "_topLevels")?.Keys.OfType<TopLevel>().ToList() ?? [];
    }

    /// <summary>The result ends the subscription, and does not keep a closed window alive.</summary>
    public static Action OnSceneInvalidated(TopLevel top, EventHandler handle)
    {
        var renderer = Get<object>(top, "Renderer");
        if (renderer?.GetType().GetEvent("SceneInvalidated", Any) is not { EventHandlerType: { } type } invalidated)
            return () => { };
        var handler = Delegate.CreateDelegate(type, handle.Target, handle.Method);
        invalidated.GetAddMethod(nonPublic: true)?.Invoke(renderer, [handler]);
        var weak = new WeakReference(renderer);
        return () =>
        {
            if (weak.Target is { } alive)
                invalidated.GetRemoveMethod(nonPublic: true)?.Invoke(alive, [handler]);
        };
    }

    /// <summary>Returns the current value of a class's binding, or null when it has none.</summary>
    public static object? BoundClass(StyledElement element, string name) =>
        ClassProxy(element, name) is { } proxy ? element.GetValue(proxy) : null;

    /// <summary>Returns the hidden property through which a class is bound, or null when it is not.</summary>
    public static AvaloniaProperty? ClassProxy(StyledElement element, string name) => Bindings(element)
        .Find(each => each.TargetProperty?.Name == $"__AvaloniaReserved::Classes::{name}")?.TargetProperty;

    /// <summary>The public properties would give a grid that has no definitions a collection of them.</summary>
    public static IList<T> Definitions<T>(Grid grid, string name) =>
        Get<IList<T>>(Get<object>(grid, "_extData") ?? Get<object>(grid, "_data"), name) ?? [];

    public static void SetStorageProvider(TopLevel top, Avalonia.Platform.Storage.IStorageProvider provider) =>
        typeof(TopLevel).GetField("_storageProvider", Any)?.SetValue(top, provider);

    /// <summary>The public API returns no storage item for a path that does not exist.</summary>
    public static object? StorageItem(string path, bool isFolder)
    {
        var name = isFolder ? "BclStorageFolder" : "BclStorageFile";
        return typeof(Dispatcher).Assembly.GetType($"Avalonia.Platform.Storage.FileIO.{name}") is { } type
            ? Activator.CreateInstance(type, isFolder ? new DirectoryInfo(path) : new FileInfo(path))
            : null;
    }

    public static Avalonia.Platform.ITrayIconImpl? TrayIconImpl(TrayIcon icon) =>
        Get<Avalonia.Platform.ITrayIconImpl>(icon, "_impl");

    public static object? CreatePickerResult(Type type) => Activator.CreateInstance(type, nonPublic: true);

    public static object? InProcessDragSource() =>
        typeof(Control).Assembly.GetType("Avalonia.Platform.InProcessDragSource") is { } type
            ? Activator.CreateInstance(type, nonPublic: true)
            : null;

    /// <summary>The result puts the former registration back, which the public API cannot do.</summary>
    public static Action ReplaceService(Type service, Func<object?> create)
    {
        var registry = Get<IDictionary>(AvaloniaLocator.CurrentMutable, "_registry") ?? new Hashtable();
        var former = registry[service];
        registry[service] = create;
        return former is null ? () => registry.Remove(service) : () => registry[service] = former;
    }

    public static IEnumerable<Delegate?> Handlers(StyledElement element, Avalonia.Interactivity.RoutedEvent raised) =>
        (Get<IDictionary>(element, "_eventHandlers")?[raised] as IEnumerable)?.Cast<object>()
            .Select(subscription => Get<Delegate>(subscription, "Handler"))
        ?? [];

    /// <summary>What a control last heard from its command, or null for a control that keeps no answer.</summary>
    public static bool? LastCanExecute(StyledElement element) => Get<bool?>(element, "_commandCanExecute");

    public static Control? HostOf(Popup popup) => Get<Control>(popup, "Host");

    public static IInputRoot? InputRoot(TopLevel top) => top as IInputRoot ?? Get<IInputRoot>(top, "InputRoot");

    /// <summary>Versions before 11.3.12 lack the type, so this uses reflection.</summary>
    public static SourcePosition? Source(object element) => Position(SourceGetter.Value?.Invoke(null, [element]));

    public static SourcePosition? Source(IResourceDictionary dictionary, object key) =>
        Position(KeyedSourceGetter.Value?.Invoke(null, [dictionary, key]));

    /// <summary>The bindings that are running on the element: its own, its template's and its styles'.</summary>
    public static List<UntypedBindingExpressionBase> Bindings(AvaloniaObject element)
    {
        var found = new List<UntypedBindingExpressionBase>();
        void Add(IEnumerable? entries)
        {
            foreach (var entry in entries ?? Array.Empty<object>())
            {
                if (entry is UntypedBindingExpressionBase { IsRunning: true, TargetProperty: not null } binding)
                    found.Add(binding);
            }
        }

        var store = Get<object>(element, "_values");
        Add(Get<IDictionary>(store, "_localValueBindings")?.Values);
        foreach (var frame in Get<IList>(store, "_frames") ?? Array.Empty<object>())
        {
            // A frame with one entry keeps no list.
            if (Get<IList>(frame, "_entries") is { } list)
                Add(list);
            else if (Get<int>(frame, "EntryCount") == 1)
                Add(new[] { Call(frame, "GetEntry", 0) });
        }
        return found;
    }

    public static bool HasLocalBinding(AvaloniaObject element, AvaloniaProperty property) =>
        Get<IDictionary>(Get<object>(element, "_values"), "_localValueBindings")?.Values
            .OfType<UntypedBindingExpressionBase>()
            .Any(binding => binding.TargetProperty == property) == true;

#if AVALONIA11
    public static bool IsBinding(object? value) => value is IBinding;

    /// <summary>Runs the job on the render thread.</summary>
    public static Task AfterNextFrame(Avalonia.Rendering.Composition.Compositor compositor, Action job)
    {
        var work = new Task(job, TaskCreationOptions.RunContinuationsAsynchronously);
        Call(compositor, "PostServerJob", new Action(() => work.RunSynchronously(TaskScheduler.Default)), true);
        return work;
    }

    /// <summary>This fits only 11.2.0 and 11.2.1, and must run on the render thread.</summary>
    public static void DrawAsCompositor(object visual, Avalonia.Media.DrawingContext target, Matrix transform)
    {
        static object Create(string name, params object?[] arguments) => Activator.CreateInstance(
            typeof(Dispatcher).Assembly.GetType($"Avalonia.Rendering.Composition.Server.{name}", true)!, arguments)!;

        var canvas = Create("CompositorDrawingContextProxy", Get<object>(target, "_impl"));
        Call(canvas, "set_PostTransform", transform);
        Call(canvas, "set_Transform", Matrix.Identity);
        Call(Get<object>(visual, "Server")!, "Render", Create("ServerVisualRenderContext", canvas, null, true), null);
    }
#else
    public static bool IsBinding(object? value) => value is BindingBase;
#endif

    public static IEnumerable<UntypedBindingExpressionBase> SelfOrChildren(UntypedBindingExpressionBase binding) =>
        Children(binding)?.SelectMany(SelfOrChildren) ?? [binding];

    /// <summary>Returns null unless the binding is a multi-binding.</summary>
    public static List<UntypedBindingExpressionBase>? Children(UntypedBindingExpressionBase binding) =>
        Get<IEnumerable>(binding, "_expressions")?.OfType<UntypedBindingExpressionBase>().ToList();

    public static BindingMode? ModeOf(UntypedBindingExpressionBase binding) => Get<BindingMode?>(binding, "_mode");

    public static List<PathStep> Steps(UntypedBindingExpressionBase binding) =>
    [
        .. (Get<IList>(binding, "_nodes") ?? Array.Empty<object>()).Cast<object>().Select(node => new PathStep(node)),
    ];

    /// <summary>A two-way binding passes every change of its property on, whatever layer made it.</summary>
    public static void WithoutWriteBack(AvaloniaObject element, AvaloniaProperty property, Action change)
    {
        var resume = SuspendWriteBack(element, binding => binding.TargetProperty == property);
        try
        {
            change();
        }
        finally
        {
            resume();
        }
    }

    /// <summary>Keeps the chosen bindings from writing to their sources, until the result is called.</summary>
    public static Action SuspendWriteBack(AvaloniaObject element, Func<UntypedBindingExpressionBase, bool> isChosen)
    {
        var writers = (Get<Delegate>(element, "_propertyChanged")?.GetInvocationList() ?? [])
            .OfType<EventHandler<AvaloniaPropertyChangedEventArgs>>()
            .Where(handler => handler.Method.Name == "OnTargetPropertyChanged")
            .Where(handler => handler.Target is UntypedBindingExpressionBase binding && isChosen(binding))
            .ToList();
        writers.ForEach(writer => element.PropertyChanged -= writer);
        return () =>
        {
            // A binding that has stopped stays unsubscribed, and a restarted one has subscribed itself.
            var running = writers.Where(writer => writer.Target is UntypedBindingExpressionBase { IsRunning: true });
            foreach (var writer in running)
            {
                element.PropertyChanged -= writer;
                element.PropertyChanged += writer;
            }
        };
    }

    public static Exception? Error(UntypedBindingExpressionBase binding) =>
        Get<Exception>(Get<object>(binding, "_error"), "Exception");

    /// <summary>Returns the message without the path, which the public message repeats.</summary>
    public static string BareMessage(BindingChainException error) => Get<string>(error, "_message") ?? error.Message;

    /// <summary>The object in which a step of the path was looked up.</summary>
    public static object? SourceOfStep(UntypedBindingExpressionBase binding, string member) =>
        Steps(binding).FindLast(step => step.Member == member && step.Source is not null).Source;

    /// <summary>The first step that has an object to read from and has given no value.</summary>
    public static (object Source, string Member)? StalledStep(UntypedBindingExpressionBase binding)
    {
        foreach (var step in Steps(binding))
        {
            var hasNoValue = step.Value == AvaloniaProperty.UnsetValue
                || (step.Value is null && binding.ErrorType == BindingErrorType.Error);
            if (hasNoValue && step is { Member: { } member, Source: { } source })
                return (source, member);
        }

        return null;
    }

    public static PathStep LastStep(UntypedBindingExpressionBase binding) =>
        new(Get<IList>(binding, "_nodes") is [.., var last] ? last : null);

    /// <summary>Reads a binding or its expression. The classes differ between versions; the names do not.</summary>
    public static (string Path, IValueConverter? Converter, object? Parameter, string? Format) Parts(object binding) =>
    (
        (binding as UntypedBindingExpressionBase)?.Description ?? Get<object>(binding, "Path")?.ToString() ?? "",
        Get<IValueConverter>(binding, "Converter"),
        Get<object>(binding, "ConverterParameter"),
        Get<string>(binding, "StringFormat")
    );

    public static CultureInfo? ConverterCultureOf(object binding) => Get<CultureInfo>(binding, "ConverterCulture");

    public static UpdateSourceTrigger? TriggerOf(object binding) =>
        Get<UpdateSourceTrigger?>(binding, "UpdateSourceTrigger");

    public static TimeSpan DelayOf(object binding) => Get<TimeSpan>(binding, "Delay");

    public static object? FallbackValueOf(object binding) => Get<object>(binding, "FallbackValue");

    public static object? TargetNullValueOf(object binding) => Get<object>(binding, "TargetNullValue");

    /// <summary>A multi-binding's converter has another interface than a single one's.</summary>
    public static object? ConverterOf(object binding) => Get<object>(binding, "Converter");

    // The public counterparts of the next five would create what they return.
    public static IResourceDictionary? ResourcesOf(object host) => Get<IResourceDictionary>(host, "_resources");

    public static IEnumerable<IResourceProvider> MergedInto(object? dictionary) =>
        Get<IEnumerable<IResourceProvider>>(dictionary, "_mergedDictionaries") ?? [];

    public static IDictionary<ThemeVariant, IThemeVariantProvider>? ThemesOf(object? dictionary) =>
        Get<IDictionary<ThemeVariant, IThemeVariantProvider>>(dictionary, "_themeDictionary");

    public static IEnumerable<IStyle> ChildrenOf(StyleBase style) => Get<IEnumerable<IStyle>>(style, "_children") ?? [];

    public static Dictionary<object, object?>? EntryTable(object dictionary) =>
        Get<Dictionary<object, object?>>(dictionary, "_inner");

    public static bool Accepts(AvaloniaProperty property, object? value) =>
        Get<Delegate>(property, "ValidateValue")?.DynamicInvoke(value) is not false;

    public static Control? FocusAdornerOf(Control control) => Get<Control>(control, "_focusAdorner");

    public static Visual? FocusTargetOf(Control control) => Call(control, "GetTemplateFocusTarget") as Visual;

    public static nint X11DisplayOf(Window window) => Get<nint>(Get<object>(window.PlatformImpl, "_x11"), "Display");

    /// <summary>Reads a field or property of any visibility.</summary>
    public static T? Get<T>(object? target, string name) =>
        target is not null && Read(target.GetType(), target, name) is T value ? value : default;

    public static object? Call(object target, string name, params object?[] arguments)
    {
        for (var type = target.GetType(); type is not null; type = type.BaseType)
        {
            var method = Array.Find(
                type.GetMethods(Any), each => each.Name == name && each.GetParameters().Length == arguments.Length);
            if (method is not null)
                return method.Invoke(target, BindingFlags.DoNotWrapExceptions, null, arguments, null);
        }
        return null;
    }

    private static MethodInfo? SourceInfoGetter(params Type[] parameters) =>
        Type.GetType("Avalonia.Markup.Xaml.Diagnostics.XamlSourceInfo, Avalonia.Markup.Xaml")
            ?.GetMethod("GetXamlSourceInfo", parameters);

    private static SourcePosition? Position(object? info)
    {
        if (Get<Uri>(info, "SourceUri") is not { } uri)
            return null;
        return Elements.SourceMap.Current(new SourcePosition
        {
            File = uri is { IsAbsoluteUri: true, IsFile: true } ? uri.LocalPath : uri.OriginalString,
            Line = (uint)Get<int>(info, "LineNumber"),
            Column = (uint)Get<int>(info, "LinePosition"),
        });
    }

    private static object? Read(Type type, object? target, string name)
    {
        var member = Members.GetOrAdd((type, name), FindMember);
        return member is FieldInfo field ? field.GetValue(target) : (member as PropertyInfo)?.GetValue(target);
    }

    // Only Avalonia's own classes are searched: an app's subclass may have a member of the same name.
    private static MemberInfo? FindMember((Type Type, string Name) key)
    {
        for (var type = key.Type; type is not null; type = type.BaseType)
        {
            if (Roles.IsFrameworkType(type)
                && type.GetMember(key.Name, MemberTypes.Field | MemberTypes.Property, Any) is [var member, ..])
            {
                return member;
            }
        }
        return null;
    }

    /// <summary>One node of a binding's path. The default value has empty properties.</summary>
    public readonly struct PathStep(object? node)
    {
        public string Kind => node?.GetType().Name ?? "";

        public string? Member => Get<string>(node, "PropertyName") ?? Get<AvaloniaProperty>(node, "Property")?.Name;

        /// <summary>The object that the step reads from, or null when the path did not get this far.</summary>
        public object? Source =>
            Get<object>(node, "Source") is var source && source != AvaloniaProperty.UnsetValue ? source : null;

        public object? Value => Get<object>(node, "Value");

        /// <summary>The step as it is written in the path.</summary>
        public string Text
        {
            get
            {
                var text = new System.Text.StringBuilder();
                if (node is not null)
                    Call(node, "BuildString", text);
                return text.ToString();
            }
        }
    }
}
