using System.Windows.Threading;

namespace Awkward.Pages;

public sealed partial class Obstacles : UserControl
{
    public Obstacles()
    {
        InitializeComponent();
        void Tick(object? sender, EventArgs e) => ((Model)DataContext).Ticks++;
        Loaded += (_, _) =>
            new DispatcherTimer(TimeSpan.FromMilliseconds(30), DispatcherPriority.Background, Tick, Dispatcher).Start();
    }
}
