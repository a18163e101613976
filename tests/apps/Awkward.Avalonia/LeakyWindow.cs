using Avalonia.Controls;
using Avalonia.Threading;

namespace Awkward;

public sealed partial class LeakyWindow : Window
{
    private Action StartTimer()
    {
        var timer = new DispatcherTimer { Interval = TimeSpan.FromHours(1) };
        timer.Tick += OnTick;
        timer.Start();
        return timer.Stop;
    }
}
