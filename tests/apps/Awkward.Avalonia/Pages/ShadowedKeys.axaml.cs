using Avalonia.Controls;

namespace Awkward.Pages;

public sealed partial class ShadowedKeys : UserControl
{
    public ShadowedKeys() => InitializeComponent();
}
