using System.Windows.Input;
using System.Windows.Media;

namespace Awkward.Pages;

/// <summary>It has a text, and no text block.</summary>
public sealed class Lettering : FrameworkElement
{
    public static readonly DependencyProperty CaptionProperty =
        DependencyProperty.Register(nameof(Caption), typeof(string), typeof(Lettering));

    public string? Caption
    {
        get => (string?)GetValue(CaptionProperty);
        set => SetValue(CaptionProperty, value);
    }

    protected override void OnRender(DrawingContext drawingContext) =>
        drawingContext.DrawRectangle(Brushes.Gray, null, new Rect(RenderSize));

    protected override void OnTextInput(TextCompositionEventArgs e) => Caption += e.Text;
}
