using Avalonia.Controls;
using Avalonia.Threading;

namespace Awkward.Pages;

public sealed partial class Obstacles : UserControl
{
    public Obstacles()
    {
        InitializeComponent();
        Loaded += (_, _) => DispatcherTimer.Run(() => ++((Model)DataContext!).Ticks > 0, TimeSpan.FromMilliseconds(30));
    }
}
