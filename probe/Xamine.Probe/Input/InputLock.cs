using Xamine.Probe.Hosting;

namespace Xamine.Probe.Input;

/// <summary>Lets one client act at a time, in the order in which they asked.</summary>
internal sealed class InputLock
{
    private readonly List<uint> _queue = [];
    private volatile uint _holder;
    private volatile bool _hasSentInput;
    private int _inputCount;

    /// <summary>Raised before the next client can act.</summary>
    public event Action? Releasing;

    /// <summary>Whether the client that holds the lock has sent input.</summary>
    public bool IsActing => _hasSentInput;

    /// <summary>The number of steps that all clients have sent.</summary>
    public int InputCount => Volatile.Read(ref _inputCount);

    public void NoteInput()
    {
        _hasSentInput = _holder != 0;
        Interlocked.Increment(ref _inputCount);
    }

    public bool IsHeldBy(uint client) => _holder == client;

    public void Acquire(RequestScope scope)
    {
        lock (_queue)
        {
            if (_holder == scope.Client)
                return;
            _queue.Add(scope.Client);
            bool IsMyTurn() => _holder == 0 && _queue[0] == scope.Client;
            var granted = scope.Wait(ms => IsMyTurn() || (Monitor.Wait(_queue, ms) && IsMyTurn()));
            _queue.Remove(scope.Client);

            // A client that has disconnected would never release it.
            if (!granted || scope.IsCancelled)
                throw scope.Failure(ErrorCode.SessionBusy, "another client is acting on this session");
            _holder = scope.Client;
        }
    }

    public void Release(uint client)
    {
        lock (_queue)
        {
            if (_holder != client)
                return;
            Releasing?.Invoke();
            _holder = 0;
            _hasSentInput = false;
            Monitor.PulseAll(_queue);
        }
    }
}
