using System.Windows.Threading;

namespace Awkward.Pages;

public sealed partial class Obstacles : UserControl
{
    public Obstacles()
    {
        InitializeComponent();
        var clock = new DispatcherTimer { Interval = TimeSpan.FromMilliseconds(30) };
        clock.Tick += (_, _) => ((Model)DataContext).Ticks++;
        Loaded += (_, _) => clock.Start();
        Unloaded += (_, _) => clock.Stop();
    }
}
