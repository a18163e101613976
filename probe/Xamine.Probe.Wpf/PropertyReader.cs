using System.Collections.Concurrent;
using System.Globalization;
using System.Reflection;

namespace Xamine.Probe.Wpf;

internal sealed class PropertyReader(Secrets secrets, BindingReader bindings)
{
    private static readonly ConcurrentDictionary<Type, DependencyProperty[]> Declared =
        ClassCaches.Create<DependencyProperty[]>();

    private static readonly ConcurrentDictionary<Type, HashSet<string>> StaticMethods =
        ClassCaches.Create<HashSet<string>>();

    // WPF has no list of the attached properties that an element could take.
    private static readonly DependencyProperty[] UsuallyAttached =
    [
        Grid.RowProperty, Grid.ColumnProperty, Grid.RowSpanProperty, Grid.ColumnSpanProperty,
        DockPanel.DockProperty, Panel.ZIndexProperty,
        Canvas.LeftProperty, Canvas.TopProperty, Canvas.RightProperty, Canvas.BottomProperty,
        ScrollViewer.HorizontalScrollBarVisibilityProperty, ScrollViewer.VerticalScrollBarVisibilityProperty,
        System.Windows.Automation.AutomationProperties.NameProperty,
        System.Windows.Automation.AutomationProperties.AutomationIdProperty,
    ];

    /// <summary>Names a property as XAML does: <c>Width</c>, or <c>Grid.Row</c> for an attached one.</summary>
    public static string NameOf(DependencyObject element, DependencyProperty property) =>
        DeclaredBy(element.GetType()).Contains(property) ? property.Name : $"{property.OwnerType.Name}.{property.Name}";

    public static DependencyProperty? Find(DependencyObject element, string name) =>
        All(element).FirstOrDefault(each => NameOf(element, each) == name);

    public static IEnumerable<DependencyProperty> All(DependencyObject element)
    {
        // WPF keeps private state in attached properties too.
        var attached = Internals.SetProperties(element, onlyExpressions: false)
            .Where(property => property.OwnerType.Namespace != "System.Windows.Markup")
            .Where(property => StaticMethodsOf(property.OwnerType).Contains("Get" + property.Name));
        return DeclaredBy(element.GetType()).Union(attached).Union(UsuallyAttached);
    }

    public List<PropertyFact> Read(DependencyObject element, IReadOnlyCollection<string>? names, bool secret)
    {
        var reading = new PropertyReading(secrets, Describe, Editor.Table);
        var facts = new Dictionary<string, PropertyFact>();
        bool IsWanted(string name) => !facts.ContainsKey(name) && names?.Contains(name) != false;

        List<BindingFact>? bound = null;
        var wantsAttached = PropertyReading.WantsAttached(names);
        foreach (var property in wantsAttached ? All(element) : DeclaredBy(element.GetType()))
        {
            var name = wantsAttached ? NameOf(element, property) : property.Name;
            if (!IsWanted(name))
                continue;
            var source = DependencyPropertyHelper.GetValueSource(element, property);
            var binding = source.IsExpression
                ? PropertyReading.Join((bound ??= bindings.Facts(element)).FindAll(part => part.Property == name))
                : null;
            var fact = reading.Read(
                name,
                property.PropertyType,
                () => element.GetValue(property),
                binding,
                secret && PropertyReading.CarriesText(property.Name, property.PropertyType));
            fact.Source = property.ReadOnly ? Wire.ValueSource.Direct : SourceOf(source);
            fact.ReadOnly = property.ReadOnly;
            facts[name] = fact;
            if (facts.Count == names?.Count)
                return [.. facts.Values];
        }

        static bool IsBuiltIn(Type type) => Roles.IsFrameworkType(type) || type.Assembly == typeof(Roles).Assembly;
        foreach (var fact in reading.ReadPlain(element, IsBuiltIn, IsWanted, secret))
            facts[fact.Name] = fact;
        return [.. facts.Values];
    }

    /// <summary>Lists a class's own properties. A Grid declares Grid.Row, but only for its children.</summary>
    public static DependencyProperty[] DeclaredBy(Type type) => Declared.GetOrAdd(type, _ =>
    {
        var own = new HashSet<string>(type.GetProperties().Select(property => property.Name));
        var fields = type.GetFields(BindingFlags.Public | BindingFlags.Static | BindingFlags.FlattenHierarchy)
            .Where(field => field.FieldType == typeof(DependencyProperty));
        var properties = fields.Select(field => field.GetValue(null)).OfType<DependencyProperty>();
        return [.. properties.Where(property => own.Contains(property.Name))];
    });

    public static BaseValueSource BaseSourceOf(DependencyObject element, DependencyProperty property) =>
        DependencyPropertyHelper.GetValueSource(element, property).BaseValueSource;

    public static Wire.ValueSource SourceOf(System.Windows.ValueSource source) => source.BaseValueSource switch
    {
        _ when source.IsAnimated => Wire.ValueSource.Animation,
        BaseValueSource.Local => Wire.ValueSource.Local,
        BaseValueSource.Inherited => Wire.ValueSource.Inherited,
        BaseValueSource.ParentTemplate => Wire.ValueSource.Template,
        BaseValueSource.Style or BaseValueSource.DefaultStyle or BaseValueSource.ImplicitStyleReference =>
            Wire.ValueSource.Style,
        BaseValueSource.Default or BaseValueSource.Unknown =>
            source.IsCurrent ? Wire.ValueSource.Local : Wire.ValueSource.Default,
        _ => Wire.ValueSource.Trigger,
    };

    public static string Describe(object value) => value switch
    {
        SolidColorBrush brush => ValueText.WithOpacity(Describe(brush.Color), brush.Opacity),
        StreamGeometry or PathGeometry =>
            ValueText.Cut(((IFormattable)value).ToString(null, CultureInfo.InvariantCulture), 200),
        System.Windows.Media.Imaging.BitmapImage { UriSource: { } address } => ValueText.Describe(address),
        System.Windows.Media.Imaging.BitmapFrame { Decoder: { } decoder }
            when Uri.TryCreate(decoder.ToString(), UriKind.Absolute, out var address) => ValueText.Describe(address),
        Color color => color.ToString(CultureInfo.InvariantCulture),
        FontFamily family => family.Source,
        DataTemplateKey { DataType: Type type } => $"DataTemplate {type.Name}",
        ResourceKey key when Roles.IsFrameworkType(key.GetType()) => key.ToString() ?? "",
        FrameworkElement element =>
            $"{{{element.GetType().Name}{(element.Name.Length > 0 ? " #" + element.Name : "")}}}",
        IFormattable formattable and ValueType and not Enum when Roles.IsFrameworkType(value.GetType()) =>
            formattable.ToString(null, CultureInfo.InvariantCulture),
        ValueType or System.Windows.Input.Cursor or System.Windows.Markup.XmlLanguage
            when Roles.IsFrameworkType(value.GetType()) => ValueText.Cut(value.ToString() ?? ""),
        _ => ValueText.Describe(value),
    };

    private static HashSet<string> StaticMethodsOf(Type type) => StaticMethods.GetOrAdd(
        type, owner => [.. owner.GetMethods(BindingFlags.Public | BindingFlags.Static).Select(method => method.Name)]);
}
