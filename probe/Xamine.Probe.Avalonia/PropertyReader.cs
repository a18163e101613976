using System.Globalization;
using Avalonia.Data;
using Avalonia.Diagnostics;
using Avalonia.Input;
using Avalonia.Media;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class PropertyReader(Secrets secrets, BindingReader bindings)
{
    private const string BoundClass = "__AvaloniaReserved::Classes::";

    /// <summary>Names a property as XAML does: <c>Width</c>, or <c>Grid.Row</c> for an attached one.</summary>
    public static string NameOf(StyledElement element, AvaloniaProperty property) =>
        property.Name.StartsWith(BoundClass, StringComparison.Ordinal) ? $"Classes.{property.Name[BoundClass.Length..]}"
            : property.IsAttached && !AvaloniaPropertyRegistry.Instance.GetRegistered(element).Contains(property)
            ? $"{property.OwnerType.Name}.{property.Name}"
            : property.Name;

    public static IEnumerable<(string, AvaloniaProperty)> Named(StyledElement element)
    {
        var registry = AvaloniaPropertyRegistry.Instance;
        var attached = registry.GetRegisteredAttached(element.GetType()).Except(registry.GetRegistered(element))
            .Where(p => p.Name != "XamlSourceInfo").Select(p => ($"{p.OwnerType.Name}.{p.Name}", p));
        return Own(element).Concat(attached);
    }

    public List<PropertyFact> Read(StyledElement element, IReadOnlyCollection<string>? names, bool secret)
    {
        var reading = new PropertyReading(secrets, Describe, Editor.Table);
        var facts = new Dictionary<string, PropertyFact>();
        bool IsWanted(string name) => !facts.ContainsKey(name) && names?.Contains(name) != false;

        List<BindingFact>? bound = null;
        var named = PropertyReading.WantsAttached(names) ? Named(element) : Own(element);
        foreach (var (name, property) in named.Where(pair => IsWanted(pair.Item1)))
        {
            bound ??= bindings.Facts(element);
            var binding = PropertyReading.Join(bound.FindAll(part => part.Property == name));
            var fact = reading.Read(
                name,
                property.PropertyType,
                () => element.GetValue(property),
                binding,
                secret && PropertyReading.CarriesText(property.Name, property.PropertyType));
            fact.Source = SourceOf(element, property);
            fact.ReadOnly = property.IsReadOnly;
            facts[name] = fact;
            if (facts.Count == names?.Count)
                return [.. facts.Values];
        }
        foreach (var fact in reading.ReadPlain(element, Roles.IsFrameworkType, IsWanted, secret))
            facts[fact.Name] = fact;
        return [.. facts.Values];
    }

    public static ValueSource SourceOf(StyledElement element, AvaloniaProperty property) =>
        property.IsDirect ? ValueSource.Direct : element.GetDiagnostic(property).Priority switch
        {
            BindingPriority.Animation => ValueSource.Animation,
            BindingPriority.LocalValue => ValueSource.Local,
            BindingPriority.StyleTrigger => ValueSource.Trigger,
            BindingPriority.Template => ValueSource.Template,
            BindingPriority.Style => ValueSource.Style,
            BindingPriority.Inherited => ValueSource.Inherited,
            _ => ValueSource.Default,
        };

    public static string Describe(object value) => value switch
    {
        Color color => $"#{color.ToUInt32().ToString("X8", CultureInfo.InvariantCulture)}",
        ISolidColorBrush brush => ValueText.WithOpacity(Describe(brush.Color), brush.Opacity),
        Avalonia.Media.Geometry { Bounds: var box } figure => FormattableString.Invariant(
            $"{{{figure.GetType().Name} {box.Width:0.#}x{box.Height:0.#}, {figure.ContourLength:0.#} long}}"),
        FontFamily family => family.Name,
        StyledElement element => $"{{{element.GetType().Name}{(element.Name is { } name ? " #" + name : "")}}}",
        ValueType or Cursor or KeyGesture or RowDefinitions or ColumnDefinitions or Avalonia.Styling.ThemeVariant
            when Roles.IsFrameworkType(value.GetType()) => ValueText.Cut(value.ToString() ?? ""),
        _ => ValueText.Describe(value),
    };

    private static IEnumerable<(string, AvaloniaProperty)> Own(StyledElement element) =>
        AvaloniaPropertyRegistry.Instance.GetRegistered(element)
            .Concat(AvaloniaPropertyRegistry.Instance.GetRegisteredDirect(element.GetType()))
            .Select(property => (property.Name, property));
}
