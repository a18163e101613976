using System.Diagnostics;
using Avalonia.Animation;
using Avalonia.Threading;
using Xamine.Probe.Preview;

namespace Xamine.Probe.AvaloniaUi.Preview;

/// <summary>Replaces the clock that all of Avalonia's animations and transitions follow.</summary>
internal sealed class VirtualClock : IClock
{
    private readonly List<IObserver<TimeSpan>> _observers = [];
    private IDisposable? _ticker;
    private TimeSpan _now;

    public bool IsRunning
    {
        get => _ticker is not null;
        set
        {
            if (value == IsRunning)
                return;
            _ticker?.Dispose();
            _ticker = value ? StartTicking() : null;
        }
    }

    public void Install()
    {
        var clock = Interceptor.For(PreviewInternals.GlobalClock, (method, arguments) =>
        {
            if (arguments is [IObserver<TimeSpan> observer])
                return new Subscription(_observers, observer);
            return method.ReturnType == typeof(PlayState) ? PlayState.Run : null;
        });
        PreviewInternals.Register(PreviewInternals.GlobalClock, clock);
    }

    public bool Advance(TimeSpan by)
    {
        _now += by;
        var observers = _observers.ToArray();
        foreach (var observer in observers)
            observer.OnNext(_now);
        return observers.Length > 0;
    }

    private IDisposable StartTicking()
    {
        var sinceTick = Stopwatch.StartNew();
        return DispatcherTimer.Run(
            () =>
            {
                Advance(sinceTick.Elapsed);
                sinceTick.Restart();
                return true;
            },
            TimeSpan.FromMilliseconds(16));
    }

    private sealed class Subscription : IDisposable
    {
        private readonly Action _end;

        public Subscription(List<IObserver<TimeSpan>> all, IObserver<TimeSpan> observer)
        {
            all.Add(observer);
            _end = () => all.Remove(observer);
        }

        public void Dispose() => _end();
    }
}
