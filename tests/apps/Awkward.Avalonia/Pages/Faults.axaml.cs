using Avalonia.Controls;
using Avalonia.Interactivity;

namespace Awkward.Pages;

public sealed partial class Faults : UserControl
{
    public Faults() => InitializeComponent();

    private void Quit(object? sender, RoutedEventArgs e) => ((Window)TopLevel.GetTopLevel(this)!).Close();
}
