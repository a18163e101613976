using System.Collections;
using System.Collections.Concurrent;
using System.Reflection;
using System.Windows.Input;

namespace Xamine.Probe.Wpf;

/// <summary>Holds all reflection on WPF. A missing member reads as null, and disables one feature.</summary>
internal static class Internals
{
    private const BindingFlags Any =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static
        | BindingFlags.DeclaredOnly;

    private static readonly string[] MouseIsOverFlags = ["_active", "_tracking"];
    private static readonly ConcurrentDictionary<Tuple<Type, string>, MemberInfo?> Members = new();

    private static readonly Func<TextBlock, bool>? HasComplexContent =
        (Find(typeof(TextBlock), "HasComplexContent") as PropertyInfo)?.GetMethod
            ?.CreateDelegate(typeof(Func<TextBlock, bool>)) as Func<TextBlock, bool>;

    /// <summary>Where WPF keeps an element's values for the data triggers of each kind of owner.</summary>
    public enum TriggerStore
    {
        Style,
        Template,
        ThemeStyle,
    }

    private static FieldInfo? CallbackField => Find(typeof(PropertyMetadata), "_propertyChangedCallback") as FieldInfo;

    /// <summary>Whether the block is known to have a text and no inlines. A read asks this of every block.</summary>
    public static bool HasPlainText(TextBlock block) => HasComplexContent?.Invoke(block) == false;

    public static Style? ThemeStyleOf(FrameworkElement element) => Get<Style>(element, "ThemeStyle");

    public static FrameworkTemplate? TemplateOf(FrameworkElement element) =>
        Get<FrameworkTemplate>(element, "TemplateInternal");

    /// <summary>The value that WPF last compared. Its own accessor would start a binding that is not running.</summary>
    public static object? DataTriggerValue(
        TriggerStore store, DependencyObject element, System.Windows.Data.BindingBase? binding) =>
        Get<object>(DataTriggerBinding(store, element, binding), "Value");

    /// <summary>Returns null unless the trigger's binding is running on the element.</summary>
    public static System.Windows.Data.BindingExpressionBase? DataTriggerBinding(
        TriggerStore store, DependencyObject element, System.Windows.Data.BindingBase? binding)
    {
        if (binding is null || typeof(Style).Assembly.GetType("System.Windows.StyleHelper") is not { } helper)
            return null;
        var field = Read(helper, null, $"{store}DataField");
        var tables = field?.GetType().GetMethod("GetValue", Any)?.Invoke(field, [element]) as IDictionary?[];
        return tables?.FirstOrDefault()?[binding] as System.Windows.Data.BindingExpressionBase;
    }

    public static IEnumerable<Delegate> Handlers(DependencyObject element, RoutedEvent raised)
    {
        var store = Get<object>(element, "EventHandlersStore");
        var handlers = store?.GetType().GetMethod("GetRoutedEventHandlers", Any)?.Invoke(store, [raised]);
        return (handlers as RoutedEventHandlerInfo[])?.Select(each => each.Handler) ?? [];
    }

    /// <summary>What a control last heard from its command, or null for a control that keeps no answer.</summary>
    public static bool? LastCanExecute(DependencyObject element) => Get<bool?>(element, "CanExecute");

    /// <summary>The public properties would give a grid that has no definitions a collection of them.</summary>
    public static IList<T> Definitions<T>(Grid grid, string name) =>
        Get<IList<T>>(Get<object>(grid, "_data"), name) ?? [];

    /// <summary>The public property would give each element a collection.</summary>
    public static IEnumerable<InputBinding> InputBindingsOf(DependencyObject element) =>
        Get<InputBindingCollection>(element, "InputBindingsInternal")?.Cast<InputBinding>() ?? [];

    public static bool IsDialog(Window window) => Get<bool>(window, "_showingAsDialog");

    public static bool IsClosed(Window window) => Get<bool>(window, "_disposed");

    public static Panel? ItemsHost(ItemsControl list) => Get<Panel>(list, "ItemsHost");

    public static int ActualIndexOf(GridViewColumn column) => Get<int>(column, "ActualIndex");

    public static bool UsesFallback(System.Windows.Data.BindingExpressionBase binding) =>
        Get<bool>(binding, "UsingFallbackValue");

    public static void SetInTransfer(System.Windows.Data.BindingExpressionBase binding, bool isInTransfer) =>
        (Find(binding.GetType(), "IsInTransfer") as PropertyInfo)?.SetValue(binding, isInTransfer);

    public static object? ValueOf(System.Windows.Data.BindingExpressionBase binding) => Get<object>(binding, "_value");

    /// <summary>Lists a style's or template's DynamicResource keys by child index, without evaluating them.</summary>
    public static ILookup<int, KeyValuePair<DependencyProperty, object?>> ResourceUses(object styleOrTemplate)
    {
        var list = Get<object>(styleOrTemplate, "ResourceDependents");
        var uses = (list?.GetType().GetMethod("ToArray")?.Invoke(list, null) as IEnumerable)?.Cast<object>() ?? [];
        return uses.Where(use => Get<DependencyProperty>(use, "Property") is not null).ToLookup(
            use => Get<int>(use, "ChildIndex"),
            use => new KeyValuePair<DependencyProperty, object?>(
                Get<DependencyProperty>(use, "Property")!, Get<object>(use, "Name")));
    }

    public static int TemplateChildIndex(FrameworkElement element) => Get<int>(element, "TemplateChildIndex");

    /// <summary>The public properties would give their owner a dictionary.</summary>
    public static ResourceDictionary? ResourcesOf(object? owner) => owner switch
    {
        FrameworkElement element => Get<bool>(element, "HasResources") ? element.Resources : null,
        FrameworkContentElement element => Get<bool>(element, "HasResources") ? element.Resources : null,
        _ => Get<ResourceDictionary>(owner, "_resources"),
    };

    /// <summary>Lists the stored entries. The public enumerator would create each deferred value.</summary>
    public static IEnumerable<DictionaryEntry> StoredResources(ResourceDictionary dictionary) =>
        EntryTable(dictionary).Cast<DictionaryEntry>();

    public static Hashtable EntryTable(ResourceDictionary dictionary) =>
        Get<Hashtable>(dictionary, "_baseDictionary") ?? [];

    /// <summary>The public property would give the dictionary a list.</summary>
    public static IEnumerable<ResourceDictionary> MergedInto(ResourceDictionary dictionary) =>
        Get<IEnumerable<ResourceDictionary>>(dictionary, "_mergedDictionaries") ?? [];

    /// <summary>
    /// Reads a resource. WPF leaves a deferred value that threw marked as loading, so the mark is removed; otherwise
    /// the app would later get null and no error.
    /// </summary>
    public static object? ResourceOf(ResourceDictionary dictionary, object key)
    {
        try
        {
            return dictionary[key];
        }
        catch (System.Windows.Markup.XamlParseException thrown)
        {
            Get<IList>(dictionary, "_deferredLocationList")
                ?.Remove(Get<Hashtable>(dictionary, "_baseDictionary")?[key]);
            throw thrown.GetBaseException();
        }
    }

    /// <summary>The start of the file that a merged dictionary was loaded from.</summary>
    public static SourcePosition? FileOf(ResourceDictionary dictionary) =>
        IsStockFile(dictionary.Source) || ((System.Windows.Markup.IUriContext)dictionary).BaseUri is not { } origin
            ? null
            : new() { File = SourceFiles.PathOf(new Uri(origin, dictionary.Source)), Line = 1, Column = 1 };

    public static void SetResourceReference(DependencyObject element, DependencyProperty property, object key)
    {
        (element as FrameworkElement)?.SetResourceReference(property, key);
        (element as FrameworkContentElement)?.SetResourceReference(property, key);
    }

    /// <summary>Returns the key of a read-only property, or null for a writable one.</summary>
    public static DependencyPropertyKey? KeyOf(DependencyProperty property) =>
        Get<DependencyPropertyKey>(property, "_readOnlyKey");

    /// <summary>Returns the label whose target the element is.</summary>
    public static DependencyObject? LabelOf(DependencyObject element) =>
        Read(typeof(Label), null, "LabeledByProperty") is DependencyProperty label
            ? element.GetValue(label) as DependencyObject
            : null;

    /// <summary>Returns the size of the text as it was last measured, even if the block is smaller.</summary>
    public static Size? TextSize(TextBlock text)
    {
        var laterLines = Get<IEnumerable>(text, "_subsequentLines")?.Cast<object>() ?? [];
        List<object?> lines = [Get<object>(text, "_firstLine"), .. laterLines];
        return Get<int>(text, "LineCount") == 0
            ? null
            : new Size(lines.Max(line => Get<double>(line, "Width")), lines.Sum(line => Get<double>(line, "Height")));
    }

    public static void UpdateVisualState(FrameworkElement element)
    {
        if (element is Control)
            typeof(Control).GetMethod("UpdateVisualState", Any, null, [typeof(bool)], null)?.Invoke(element, [false]);
    }

    /// <summary>Sets the flag that a control reads instead of the property. The result restores it.</summary>
    public static Action SimulateMouseOver(UIElement element, bool isOver)
    {
        var write = typeof(UIElement).GetMethod("WriteFlag", Any);
        void Write(bool value) =>
            write?.Invoke(element, [Enum.Parse(write.GetParameters()[0].ParameterType, "IsMouseOverCache"), value]);

        var was = element.IsMouseOver;
        Write(isOver);
        return () => Write(was);
    }

    public static System.Windows.Documents.Adorner? FocusAdorner(UIElement element, Style style) =>
        typeof(KeyboardNavigation).GetNestedType("FocusVisualAdorner", Any)
            ?.GetConstructor([typeof(UIElement), typeof(Style)])
            ?.Invoke([element, style]) as System.Windows.Documents.Adorner;

    /// <summary>Suppresses a property's callback for this element. Other elements still get it.</summary>
    public static void WithoutCallback(DependencyObject element, DependencyProperty property, Action change)
    {
        var metadata = property.GetMetadata(element);
        var callback = metadata.PropertyChangedCallback;
        CallbackField?.SetValue(
            metadata,
            new PropertyChangedCallback((target, e) => (target == element ? null : callback)?.Invoke(target, e)));
        try
        {
            change();
        }
        finally
        {
            CallbackField?.SetValue(metadata, callback);
        }
    }

    /// <summary>Returns the key if the value is a DynamicResource reference.</summary>
    public static object? ResourceKey(object? localValue) =>
        localValue is System.Windows.Expression && localValue.GetType().Name == "ResourceReferenceExpression"
            ? Get<object>(localValue, "ResourceKey")
            : null;

    /// <summary>Lists the properties that are set. The public list omits those from templates and styles.</summary>
    public static List<DependencyProperty> SetProperties(DependencyObject element, bool onlyExpressions)
    {
        var registry = Read(typeof(DependencyProperty), null, "RegisteredPropertyList");
        var properties = new List<DependencyProperty>();
        if ((registry as IList ?? Get<IList>(registry, "List")) is not { } byIndex)
        {
            for (var local = element.GetLocalValueEnumerator(); local.MoveNext();)
                properties.Add(local.Current.Property);
            return properties;
        }

        var count = (int)Get<uint>(element, "EffectiveValuesCount");
        foreach (var entry in Get<IList>(element, "_effectiveValues")?.Cast<object>().Take(count) ?? [])
        {
            if ((!onlyExpressions || Get<bool>(entry, "IsExpression"))
                && byIndex[Get<int>(entry, "PropertyIndex")] is DependencyProperty property)
            {
                properties.Add(property);
            }
        }

        return properties;
    }

    /// <summary>WPF has no class handler for a property. The result removes the callback.</summary>
    public static Action OnEveryChange(DependencyProperty property, Type owner, PropertyChangedCallback callback)
    {
        var metadata = property.GetMetadata(owner);
        CallbackField?.SetValue(metadata, metadata.PropertyChangedCallback + callback);
        return () => CallbackField?.SetValue(metadata, metadata.PropertyChangedCallback - callback);
    }

    /// <summary>.NET Framework 4.6.2 has the type only in some updates, so this uses reflection.</summary>
    public static SourcePosition? Source(object element)
    {
        var diagnostics = typeof(Visual).Assembly.GetType("System.Windows.Diagnostics.VisualDiagnostics");
        var info = diagnostics?.GetMethod("GetXamlSourceInfo")?.Invoke(null, [element]);
        // A theme's parts have positions in files that the user does not have.
        if (Get<Uri>(info, "SourceUri") is not { } uri || IsStockFile(uri))
            return null;
        return Elements.SourceMap.Current(new SourcePosition
        {
            File = SourceFiles.PathOf(uri),
            Line = (uint)Get<int>(info, "LineNumber"),
            Column = (uint)Get<int>(info, "LinePosition"),
        });
    }

    public static bool IsStockFile(Uri? uri) =>
        uri?.OriginalString.Replace("pack://application:,,,", "").TrimStart('/')
            .StartsWith("PresentationFramework", StringComparison.OrdinalIgnoreCase) == true;

    /// <param name="source">The window that the event is for.</param>
    /// <param name="actions">Bits of WPF's RawMouseActions.</param>
    /// <param name="at">The position, in the window's pixels.</param>
    /// <param name="wheel">The wheel's movement, in 120ths of a notch.</param>
    public static void SendMouse(PresentationSource source, int actions, Point at, int wheel)
    {
        var report = Report(Mouse.PrimaryDevice, "RawMouseInputReport",
            InputMode.Foreground, Environment.TickCount, source, Flags("RawMouseActions", actions),
            (int)Math.Round(at.X), (int)Math.Round(at.Y), wheel, IntPtr.Zero);
        // Without these flags, the provider reads the real cursor when a capture begins or ends.
        var provider = Get<object>(source, "_mouse") is { } held ? Get<object>(held, "Value") ?? held : null;
        var unset = MouseIsOverFlags.Where(flag => !Get<bool>(provider, flag)).ToList();
        unset.ForEach(flag => Set(provider, flag, true));
        try
        {
            InputManager.Current.ProcessInput(report);
        }
        finally
        {
            unset.ForEach(flag => Set(provider, flag, false));
        }
    }

    public static InputEventArgs KeyReport(PresentationSource source, int virtualKey, bool isDown, bool isSystem) =>
        Report(Keyboard.PrimaryDevice, "RawKeyboardInputReport",
            source, InputMode.Foreground, Environment.TickCount, Flags("RawKeyboardActions", isDown ? 0x8 : 0x10),
            0, false, isSystem, virtualKey, IntPtr.Zero);

    /// <summary>Drops what the calling thread's bindings remember of the members of classes.</summary>
    public static void ForgetAccessors()
    {
        var type = typeof(Style).Assembly.GetType("MS.Internal.Data.DataBindEngine");
        var engine = type is null ? null : Read(type, null, "CurrentDataBindEngine");
        Get<IDictionary>(Get<object>(engine, "AccessorTable"), "_table")?.Clear();
    }

    public static void UpdateCanExecute(DependencyObject buttonOrMenuItem) =>
        (buttonOrMenuItem is MenuItem ? typeof(MenuItem) : typeof(ButtonBase)).GetMethod("UpdateCanExecute", Any)
            ?.Invoke(buttonOrMenuItem, null);

    public static void Reactivate(System.Windows.Data.BindingExpression binding)
    {
        foreach (var step in new[] { "Deactivate", "Activate" })
            binding.GetType().GetMethod(step, Any, null, Type.EmptyTypes, null)?.Invoke(binding, null);
    }

    /// <summary>Keeps two quick click commands from being one double click.</summary>
    public static void ForgetLastClick() => Set(Mouse.PrimaryDevice, "_lastClickTime", Environment.TickCount - 100_000);

    private static InputEventArgs Report(InputDevice device, string kind, params object[] arguments)
    {
        var input = (InputEventArgs)Create("InputReportEventArgs", device, Create(kind, arguments));
        input.RoutedEvent = Read(typeof(InputManager), null, "PreviewInputReportEvent") as RoutedEvent
            ?? throw NoRawInput();
        return input;
    }

    private static object Flags(string name, int bits) => Enum.ToObject(InputType(name), bits);

    private static object Create(string name, params object[] arguments) =>
        InputType(name).GetConstructors(Any)
            .FirstOrDefault(constructor => constructor.GetParameters().Length == arguments.Length)
            ?.Invoke(arguments) ?? throw NoRawInput();

    private static Type InputType(string name) =>
        typeof(InputManager).Assembly.GetType("System.Windows.Input." + name) ?? throw NoRawInput();

    private static ProbeException NoRawInput() =>
        new(ErrorCode.UnsupportedAction, "this WPF version takes no raw input");

    private static T? Get<T>(object? target, string name) =>
        target is not null && Read(target.GetType(), target, name) is T value ? value : default;

    private static void Set(object? target, string name, object value)
    {
        if (target is not null)
            (Find(target.GetType(), name) as FieldInfo)?.SetValue(target, value);
    }

    private static object? Read(Type type, object? target, string name) => Find(type, name) switch
    {
        FieldInfo field => field.GetValue(target),
        PropertyInfo property => property.GetValue(target),
        _ => null,
    };

    // Only WPF's own classes are searched: an app's subclass may have a member of the same name.
    private static MemberInfo? Find(Type start, string name) => Members.GetOrAdd(Tuple.Create(start, name), key =>
    {
        for (var type = key.Item1; type is not null; type = type.BaseType)
        {
            if (!Roles.IsFrameworkType(type))
                continue;
            if (type.GetMember(key.Item2, MemberTypes.Field | MemberTypes.Property, Any).FirstOrDefault() is { } member)
                return member;
        }

        return null;
    });
}
