using Avalonia.Controls;
using Avalonia.Input;
using Avalonia.Interactivity;

namespace Awkward.Pages;

public sealed partial class Form : UserControl
{
    public Form()
    {
        InitializeComponent();
        digits.AddHandler(
            TextInputEvent, (_, e) => e.Handled = e.Text?.All(char.IsDigit) != true, RoutingStrategies.Tunnel);
    }

    private void OnPadPressed(object? sender, PointerPressedEventArgs e)
    {
        var point = e.GetCurrentPoint(pad);
        var button = point.Properties.IsRightButtonPressed ? "Right"
            : point.Properties.IsMiddleButtonPressed ? "Middle"
            : "Left";
        ((Model)DataContext!).Status =
            $"{button} x{e.ClickCount} {e.KeyModifiers} at {point.Position.X:F0},{point.Position.Y:F0}";
    }
}
