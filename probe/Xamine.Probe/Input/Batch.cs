using System.Collections.Concurrent;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Input;

/// <summary>The steps of one <see cref="InputCall"/>, and what has come of them.</summary>
internal sealed class Batch<T>(uint client, UiThread thread, T window, T element, List<IStep> steps) where T : class
{
    private Frame? _frame;

    public uint Client { get; } = client;

    public UiThread Thread { get; } = thread;

    public T Window { get; } = window;

    public T Element { get; } = element;

    public ConcurrentQueue<IStep> Steps { get; } = new(steps);

    public string? Refusal { get; private set; }

    public uint Started { get; set; }

    public uint? SecretField { get; set; }

    public string? Answer { get; set; }

    public ReceiptLog<T>? Receipt { get; set; }

    /// <summary>Disposing this on the UI thread ends the recording of <see cref="Receipt"/>.</summary>
    public IDisposable? Watch { get; set; }

    public void KeepFrame(Frame frame) => _frame = frame;

    /// <summary>Returns the frame that shows the last step. A later wait needs a frame of its own.</summary>
    public Frame? TakeFrame() => Interlocked.Exchange(ref _frame, null);

    public void Refuse(string why)
    {
        Refusal = why;
        Withdraw();
    }

    public void Withdraw()
    {
        while (Steps.TryDequeue(out _))
        {
        }
    }
}
