using System.Windows.Data;
using System.Windows.Input;
using System.Windows.Media.Imaging;
using System.Windows.Shapes;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Wpf;

/// <summary>Finds what names a button that has no text.</summary>
internal static class IconButtons
{
    public static bool MayBeOne(Control control) => Roles.Of(control) switch
    {
        Role.Button or Role.RadioButton => true,
        Role.CheckBox => control is ContentControl { Content: not null },
        _ => false,
    };

    public static void Describe(Control button, Node node)
    {
        if (button is ContentControl { Content: string content } && ButtonNames.IsReadable(content)
            || button.TemplatedParent is Control owner && Roles.IsFrameworkType(owner.GetType()))
        {
            return;
        }
        List<DependencyObject> parts = [button];
        for (var next = 0; next < parts.Count && parts.Count < ButtonNames.MaxParts; next++)
            parts.AddRange(TemplateParts.Children(parts[next]).Where(part => part is UIElement { IsVisible: true }));
        if (parts.OfType<TextBlock>().Any(text => ButtonNames.IsReadable(text.Text)))
            return;
        var command = CustomControls.TraitsOf(button.GetType())?.Command ?? ButtonBase.CommandProperty;
        var extras = node.Extras();
        extras.Icon = parts.Select(IconOf).FirstOrDefault(name => name is not null);
        extras.Command = BindingOperations.GetBindingExpression(button, command)?.ResolvedSourcePropertyName
            ?? NodeFacts.NonEmpty((button.GetValue(command) as RoutedCommand)?.Name);
        extras.Handler =
            ButtonNames.OfHandler(Internals.Handlers(button, ButtonBase.ClickEvent), Roles.IsFrameworkType);
    }

    private static string? IconOf(DependencyObject part)
    {
        if (CustomControls.TraitsOf(part.GetType())?.Icon is { } symbol
            && ButtonNames.OfSymbol(part.GetValue(symbol)) is { } name)
        {
            return name;
        }
        object? picture = part switch
        {
            System.Windows.Shapes.Path path => path.Data,
            Image image => image.Source,
            Shape shape => shape.Fill as TileBrush,
            _ => null,
        };
        return picture switch
        {
            null => null,
            BitmapImage { UriSource: { } address } => ButtonNames.OfFile(address.OriginalString),
            // A frame prints the address that it was decoded from, or else the name of its class.
            BitmapFrame frame when frame.ToString(null) is var text && text.Contains('/') => ButtonNames.OfFile(text),
            _ => ButtonNames.OfResource(picture, own => Resources.KeyOf(part, own)),
        };
    }
}
