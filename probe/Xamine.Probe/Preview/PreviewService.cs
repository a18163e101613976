using Xamine.Probe.Hosting;

namespace Xamine.Probe.Preview;

/// <summary>Answers as the probe of an app does, and shows views. It ends the process when no one has called for long.</summary>
internal sealed class PreviewService : IUiService
{
    private static readonly TimeSpan UntilAtRest = TimeSpan.FromSeconds(10);

    private readonly Func<IUiService> _startProbe;
    private readonly IStage _stage;
    private readonly TimeSpan _idleLife;
    private readonly Timer _idle;
    private IUiService _probe;
    private int _calls;

    public PreviewService(Func<IUiService> startProbe, IStage stage, TimeSpan idleLife)
    {
        (_startProbe, _stage, _idleLife, _probe) = (startProbe, stage, idleLife, startProbe());
        // The first view may still be a build away.
        _idle = new Timer(_ => EndIfIdle(), null, idleLife + UntilAtRest, idleLife);
    }

    public string Framework => _probe.Framework;

    public string FrameworkVersion => _probe.FrameworkVersion;

    public Reply Handle(IMethod method, RequestScope scope)
    {
        Interlocked.Increment(ref _calls);
        try
        {
            return method is ShowCall call ? new Reply(Show(call, scope.Require(Access.Input))) : Forward(method, scope);
        }
        finally
        {
            _idle.Change(_idleLife, _idleLife);
            Interlocked.Decrement(ref _calls);
        }
    }

    public void Abandon(uint client) => _probe.Abandon(client);

    public void Dispose()
    {
        _probe.Dispose();
        _idle.Dispose();
        Workers.Run(() => Environment.Exit(0));
    }

    private ShowReply Show(ShowCall call, RequestScope scope)
    {
        // The last view's changes and problems go with it.
        _probe.Dispose();
        _stage.Thread.Run(scope, () =>
        {
            _stage.CloseWindows();
            return _stage.Clock.IsRunning = false;
        });
        _probe = _startProbe();
        var reply = new Showing(_stage, call, scope).Run();
        if (reply.Failure is null && _probe.Handle(new WindowsCall(), scope).Body is WindowList { Windows: [var window, ..] })
            (reply.Window, reply.Size, reply.Scaling) = (window.Id, window.Size, window.Scaling);
        return reply;
    }

    private Reply Forward(IMethod method, RequestScope scope)
    {
        if (method is InputCall)
            _stage.Thread.Run(scope, () => _stage.Clock.IsRunning = true);
        var reply = _probe.Handle(method, scope);
        // On a clock that stands still, a transition to the new value would never end.
        if (method is SetCall or ResetCall or ForceCall or ReleaseCall && !_stage.Clock.IsRunning)
            Showing.Advance(_stage, UntilAtRest, scope);
        return reply;
    }

    private void EndIfIdle()
    {
        if (_calls == 0)
            Environment.Exit(0);
    }
}
