using Avalonia.Controls;

namespace Awkward.Pages;

public sealed partial class Entries : UserControl
{
    public Entries()
    {
        InitializeComponent();
        wheels.MaxYear = new DateTimeOffset(new DateTime(2030, 1, 1));
        first.PropertyChanged += (_, e) => _ = e.Property == TextBox.TextProperty && second.Focus();
    }
}
