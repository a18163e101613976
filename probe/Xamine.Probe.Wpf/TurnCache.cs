using System.Windows.Threading;

namespace Xamine.Probe.Wpf;

/// <summary>Keeps a value until the thread's next turn, because a walk asks for it at every element.</summary>
internal sealed class TurnCache<T>(Func<T> read) where T : class
{
    private T? _value;

    public T Value
    {
        get
        {
            if (_value is null)
            {
                _value = read();
                Dispatcher.CurrentDispatcher.BeginInvoke(DispatcherPriority.Send, new Action(() => _value = null));
            }
            return _value;
        }
    }
}
