using Avalonia;
using Avalonia.Controls;
using Avalonia.Input;
using Avalonia.Media;

namespace Awkward.Pages;

/// <summary>It has a text, and no text block.</summary>
public sealed class Lettering : Control
{
    public static readonly StyledProperty<string?> CaptionProperty =
        AvaloniaProperty.Register<Lettering, string?>(nameof(Caption));

    public string? Caption
    {
        get => GetValue(CaptionProperty);
        set => SetValue(CaptionProperty, value);
    }

    public override void Render(DrawingContext context) => context.FillRectangle(Brushes.Gray, new Rect(Bounds.Size));

    protected override void OnTextInput(TextInputEventArgs e) => Caption += e.Text;
}
