using System.Windows.Input;

namespace Awkward.Pages;

public sealed partial class Form : UserControl
{
    public Form() => InitializeComponent();

    private void OnlyDigits(object sender, TextCompositionEventArgs e) => e.Handled = !e.Text.All(char.IsDigit);

    private void OnPadPressed(object sender, MouseButtonEventArgs e)
    {
        var point = e.GetPosition(pad);
        ((Model)DataContext).Status =
            $"{e.ChangedButton} x{e.ClickCount} {Keyboard.Modifiers} at {point.X:F0},{point.Y:F0}";
    }
}
