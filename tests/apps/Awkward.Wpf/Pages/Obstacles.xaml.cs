using System.Windows.Threading;

namespace Awkward.Pages;

public sealed partial class Obstacles : UserControl
{
    public Obstacles()
    {
        InitializeComponent();
        Loaded += (_, _) => new DispatcherTimer(TimeSpan.FromMilliseconds(30), DispatcherPriority.Background, (_, _) => ((Model)DataContext).Ticks++, Dispatcher).Start();
    }
}
