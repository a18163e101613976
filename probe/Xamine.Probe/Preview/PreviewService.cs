using Xamine.Probe.Hosting;
using Xamine.Probe.Observation;

namespace Xamine.Probe.Preview;

/// <summary>Adds previews to the normal probe, and ends the process after a long time without calls.</summary>
internal sealed class PreviewService : IUiService
{
    private static readonly TimeSpan TransitionTime = TimeSpan.FromSeconds(10);

    private readonly Func<IUiService> _startProbe;
    private readonly IPreviewAdapter _preview;
    private readonly ChangeSignal _changes;
    private readonly TimeSpan _idleTimeout;
    private readonly Timer _idle;
    private IUiService _probe;
    private int _calls;

    public PreviewService(
        Func<IUiService> startProbe, IPreviewAdapter preview, ChangeSignal changes, TimeSpan idleTimeout)
    {
        _changes = changes;
        (_startProbe, _preview, _idleTimeout, _probe) = (startProbe, preview, idleTimeout, startProbe());
        // The first view may have to wait for a build.
        _idle = new Timer(_ => EndIfIdle(), null, idleTimeout + TransitionTime, idleTimeout);
    }

    public string Framework => _probe.Framework;

    public string FrameworkVersion => _probe.FrameworkVersion;

    public Reply Handle(IMethod method, RequestScope scope)
    {
        Interlocked.Increment(ref _calls);
        try
        {
            return method is ShowCall call
                ? new Reply(Show(call, scope.Require(Access.Input)))
                : Forward(method, scope);
        }
        finally
        {
            _idle.Change(_idleTimeout, _idleTimeout);
            Interlocked.Decrement(ref _calls);
        }
    }

    public void OnDisconnect(uint client) => _probe.OnDisconnect(client);

    public void Dispose()
    {
        _probe.Dispose();
        _idle.Dispose();
        Workers.Run(() => Environment.Exit(0));
    }

    private ShowReply Show(ShowCall call, RequestScope scope)
    {
        // A new probe forgets the last view's changes and problems.
        _probe.Dispose();
        _preview.Thread.Run(scope, () =>
        {
            _preview.CloseWindows();
            _preview.Clock.IsRunning = false;
        });
        _probe = _startProbe();
        var reply = new ViewLoader(_preview, call, scope).Run();
        if (reply.Failure is null
            && _probe.Handle(new WindowsCall(), scope).Body is WindowList { Windows: [var window, ..] })
        {
            (reply.Window, reply.Size, reply.Scaling) = (window.Id, window.Size, window.Scaling);
        }
        // A preview's clock stands still, so no frame tells of the new view.
        _changes.RaiseChange();
        return reply;
    }

    private Reply Forward(IMethod method, RequestScope scope)
    {
        if (method is InputCall)
            _preview.Thread.Run(scope, () => _preview.Clock.IsRunning = true);
        var reply = _probe.Handle(method, scope);
        // On a clock that stands still, a transition to the new value would never end.
        if (method is SetCall or ResetCall or ForceCall or ReleaseCall && !_preview.Clock.IsRunning)
            ViewLoader.Advance(_preview, TransitionTime, scope);
        return reply;
    }

    private void EndIfIdle()
    {
        if (_calls == 0)
            Environment.Exit(0);
    }
}
