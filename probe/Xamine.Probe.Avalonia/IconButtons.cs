using Avalonia.Controls.Shapes;
using Avalonia.Data;
using Avalonia.Data.Core;
using Xamine.Probe.Elements;

namespace Xamine.Probe.AvaloniaUi;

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
            || button.TemplatedParent?.GetType() is { } owner && Roles.IsFrameworkType(owner))
        {
            return;
        }
        var parts = button.GetSelfAndVisualDescendants().OfType<Control>().Take(ButtonNames.MaxParts)
            .Where(part => part.IsEffectivelyVisible)
            .ToList();
        if (parts.OfType<TextBlock>().Any(text => ButtonNames.IsReadable(text.Text)))
            return;
        var command = CustomControls.TraitsOf(button.GetType())?.Command ?? Button.CommandProperty;
        var binding = BindingOperations.GetBindingExpressionBase(button, command) as UntypedBindingExpressionBase;
        var click = button is MenuItem ? MenuItem.ClickEvent : Button.ClickEvent;
        var extras = node.Extras();
        extras.Icon = parts.Select(IconOf).FirstOrDefault(name => name is not null);
        extras.Command = binding is null ? null : Internals.LastStep(binding).Member;
        extras.Handler = ButtonNames.OfHandler(Internals.Handlers(button, click), Roles.IsFrameworkType);
    }

    // A bitmap does not remember its file.
    private static string? IconOf(Control part)
    {
        if (CustomControls.TraitsOf(part.GetType())?.Icon is { } symbol
            && ButtonNames.OfSymbol(part.GetValue(symbol)) is { } name)
        {
            return name;
        }
        object? picture = part switch
        {
            PathIcon icon => icon.Data,
            Avalonia.Controls.Shapes.Path path => path.Data,
            Image image => image.Source,
            Shape shape => shape.Fill as Avalonia.Media.TileBrush,
            _ => null,
        };
        return picture is null ? null : ButtonNames.OfResource(picture, own => Resources.KeyOf(part, own));
    }
}
