using System.Windows.Threading;

namespace Awkward.Pages;

/// <summary>Hands over to another process before any window is shown.</summary>
public sealed class Launcher
{
    public Launcher()
    {
        new Thread(Successor.LaunchWhenServed).Start();
        Dispatcher.PushFrame(new DispatcherFrame());
    }
}
