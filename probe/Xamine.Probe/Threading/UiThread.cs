using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.ExceptionServices;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Threading;

/// <summary>Runs the probe's work on one UI thread, with limits on concurrent requests and on waiting.</summary>
[SuppressMessage("Design", "CA1001", Justification = "The semaphore's wait handle is never created.")]
public abstract class UiThread
{
    private const int StartWithinMs = 500;
    private readonly SemaphoreSlim _slots = new(3);
    private volatile bool _isStalled;
    private long _probeTicks;
    private long _pingedAt;

    /// <summary>Gives the timestamps between which the probe's own work has just held the thread.</summary>
    internal event Action<long, long>? Worked;

    /// <summary>The id that the runtime's traces have for the thread. It is known once work has run.</summary>
    internal ulong? OsId { get; private set; }

    internal bool IsPinged => Interlocked.Read(ref _pingedAt) != 0;

    /// <summary>How long the thread has left a <see cref="Ping"/> unanswered.</summary>
    internal uint BlockedMs => Interlocked.Read(ref _pingedAt) is not 0 and var since
        ? (uint)((Stopwatch.GetTimestamp() - since) * 1000.0 / Stopwatch.Frequency)
        : 0;

    /// <summary>Whether the thread has run no work since a read last gave up on it.</summary>
    internal bool IsStalled => _isStalled;

    /// <summary>Whether the thread will never run work again.</summary>
    public virtual bool HasEnded => false;

    /// <summary>How long the probe's own work has held the thread, in all.</summary>
    internal long ProbeTicks => Interlocked.Read(ref _probeTicks);

    /// <summary>Queues work behind layout and rendering, and returns an action that cancels it.</summary>
    public abstract Action Post(Action work);

    /// <summary>Queues work for when the thread has nothing else to do.</summary>
    public abstract Action PostWhenIdle(Action work);

    /// <summary>Queues work that no one waits for. What it throws goes to the log, and not to the app.</summary>
    public void PostGuarded(LogFile log, string purpose, Action work) => Post(() =>
    {
        try
        {
            work();
        }
        catch (Exception fault)
        {
            log.Write(LogSource.Framework, $"Xamine cannot {purpose}: {fault}");
        }
    });

    /// <summary>Starts the clock of <see cref="BlockedMs"/>, unless it is running.</summary>
    /// <param name="since">The timestamp from which the thread is known to have taken no work.</param>
    internal void Ping(long? since = null)
    {
        if (Interlocked.CompareExchange(ref _pingedAt, since ?? Stopwatch.GetTimestamp(), 0) != 0)
            return;
        Post(() =>
        {
            OsId ??= CurrentOsId();
            Interlocked.Exchange(ref _pingedAt, 0);
        });
    }

    /// <summary>Runs <paramref name="work"/> and returns its result. Work that this gives up on never starts.</summary>
    /// <param name="scope">The deadline.</param>
    /// <param name="work">The work. Its exceptions are thrown here, not on the UI thread.</param>
    /// <param name="then">Runs in the same turn, once the caller has its result.</param>
    public TResult Run<TResult>(RequestScope scope, Func<TResult> work, Action<TResult>? then = null)
    {
        if (!scope.Wait(_slots.Wait))
            throw Busy(scope);
        try
        {
            while (true)
            {
                var job = new Job<TResult>(this, scope, work, then);
                var posted = Stopwatch.GetTimestamp();
                var withdraw = Post(job.Execute);
                if (scope.Wait(job.Finished.Wait, StartWithinMs))
                    return job.Result();
                if (!job.TryWithdraw())
                {
                    return scope.Wait(job.Finished.Wait)
                        ? job.Result()
                        : throw Unfinished(scope);
                }
                withdraw();
                Ping(posted);
                if (scope.IsCancelled || scope.RemainingMs == 0)
                    throw Busy(scope);
            }
        }
        finally
        {
            _slots.Release();
        }
    }

    /// <summary>Like <see cref="Run{TResult}"/>, but gives up soon on a thread that does not start the work.</summary>
    internal bool TryRun(RequestScope scope, Action work)
    {
        var limitMs = IsStalled ? StartWithinMs / 10 : StartWithinMs;
        if (scope.Wait(_slots.Wait, limitMs))
        {
            try
            {
                var job = new Job<bool>(this, scope, Returning(work), null);
                var withdraw = Post(job.Execute);
                if (scope.Wait(job.Finished.Wait, limitMs) || !job.TryWithdraw())
                    return scope.Wait(job.Finished.Wait) ? job.Result() : throw Unfinished(scope);
                withdraw();
            }
            finally
            {
                _slots.Release();
            }
        }

        if (!_isStalled)
        {
            _isStalled = true;
            Ping();
            Post(() => _isStalled = false);
        }
        return false;
    }

    internal void Run(RequestScope scope, Action work) => Run(scope, Returning(work));

    private static ulong? CurrentOsId() =>
        typeof(Thread).GetProperty("CurrentOSThreadId", BindingFlags.NonPublic | BindingFlags.Static)
            ?.GetValue(null) as ulong?;

    private static Func<bool> Returning(Action work) => () =>
    {
        work();
        return true;
    };

    private static ProbeException Unfinished(RequestScope scope) =>
        scope.Failure(ErrorCode.OperationTimedOut, "the UI thread started the work and has not finished it");

    internal static ProbeException Busy(RequestScope scope) =>
        scope.Failure(ErrorCode.DispatcherBusy, "the app's UI thread is busy or blocked");

    private sealed class Job<TResult>(UiThread thread, RequestScope scope, Func<TResult> work, Action<TResult>? then)
    {
        private int _taken;
        private Func<TResult> _outcome = () => throw new InvalidOperationException("The job has not run.");

        // Spinning would take a core from the thread that is being waited for.
        public ManualResetEventSlim Finished { get; } = new(false, spinCount: 0);

        public bool TryWithdraw() => Interlocked.Exchange(ref _taken, 1) == 0;

        public TResult Result() => _outcome();

        public void Execute()
        {
            if (scope.IsCancelled || !TryWithdraw())
                return;
            var started = Stopwatch.GetTimestamp();
            var outer = Values.Secrets.Concealed;
            TResult result;
            try
            {
                Values.Secrets.Concealed = scope.Concealed;
                result = work();
                _outcome = () => result;
            }
            catch (Exception exception)
            {
                var captured = ExceptionDispatchInfo.Capture(exception);
                _outcome = () =>
                {
                    captured.Throw();
                    throw exception;
                };
                return;
            }
            finally
            {
                Values.Secrets.Concealed = outer;
                var held = Stopwatch.GetTimestamp() - started;
                scope.UiTicks += held;
                scope.LongestUiTicks = Math.Max(scope.LongestUiTicks, held);
                Interlocked.Add(ref thread._probeTicks, held);
                thread.OsId ??= CurrentOsId();
                thread.Worked?.Invoke(started, started + held);
                Finished.Set();
            }
            then?.Invoke(result);
        }
    }
}
