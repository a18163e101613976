using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;
using Xamine.Probe.Wire;

namespace Xamine.Probe.Tests;

public class UiThreadTests
{
    [Fact]
    public void AFourthRequestWaitsForOneOfTheThreeSlots()
    {
        var thread = new ThreadPerJob();
        using var started = new CountdownEvent(3);
        using var finish = new ManualResetEventSlim();
        void Block()
        {
            started.Signal();
            finish.Wait();
        }

        var requests = Enumerable.Range(0, 3).Select(_ => new Thread(() => thread.Run(NewScope(), Block))).ToList();
        requests.ForEach(request => request.Start());
        started.Wait();
        var ranBesideThree = thread.TryRun(NewScope(), () => { });
        finish.Set();
        requests.ForEach(request => request.Join());

        Assert.False(ranBesideThree);
        Assert.True(SpinWait.SpinUntil(() => thread.TryRun(NewScope(), () => { }), 60_000));
    }

    private static RequestScope NewScope() => new(1, 60_000, Access.Read);

    /// <summary>Starts every job at once, so that only the slots limit them.</summary>
    private sealed class ThreadPerJob : UiThread
    {
        public override Action Post(Action work)
        {
            new Thread(work.Invoke).Start();
            return () => { };
        }

        public override Action PostWhenIdle(Action work) => Post(work);
    }
}
