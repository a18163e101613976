using Avalonia.Controls;

namespace Awkward.Pages;

public sealed partial class Secrets : UserControl
{
    public Secrets() => InitializeComponent();
}
