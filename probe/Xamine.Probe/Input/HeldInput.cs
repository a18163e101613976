using Xamine.Probe.Adapters;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Elements;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Input;

/// <summary>Tracks the buttons and keys that are down, and releases each on a disconnect or a timeout.</summary>
internal sealed class HeldInput<T>(IAdapter<T> adapter, Refs<T> refs, LogFile log) where T : class
{
    private const int MaxHoldMs = 30_000;
    private readonly List<Hold> _holds = [];
    private readonly HashSet<UiThread> _threads = [];
    private readonly HashSet<uint> _releasingOnDisconnect = [];
    private Tuple<WeakReference<T>, Point>? _pointer;
    private Point? _screenPoint;

    /// <summary>Call this before queuing the steps, so that an early release is queued behind them.</summary>
    public void Expect(UiThread thread, List<IStep> steps)
    {
        if (!steps.Exists(IsDown))
            return;
        lock (_holds)
            _threads.Add(thread);
    }

    public Action? Perform(uint client, T window, T element, IStep request)
    {
        if (request is HoverStep { IsApproach: true } && Grab() is not null)
            return null;
        var step = Adjust(window, request);
        var same = Holds().Find(hold => IsSameControl(hold.Step, step));
        if (IsDown(step) && same is not null)
            throw Refusal("it is down already");
        var aimedAt = window;
        if (step is PointerStep pointer && Grab() is { } grab)
        {
            element = (pointer.Over is { } over ? refs.TryFind(over) : null) ?? window;
            window = grab.Window;
        }
        if (step is PointerStep { Phase: PointerPhase.Up or PointerPhase.Cancel } or KeyStep { Phase: KeyPhase.Up })
        {
            if (same is null)
                throw Refusal("it is not down; a key or button is released after 30 s");
            Forget(same);
            if (step is KeyStep key && same.Step is KeyStep down)
            {
                element = window = same.Window;
                key.Modifiers = down.Modifiers;
            }
        }

        var input = adapter.Input.Perform(window, element, step);
        if (((step as PointerStep)?.Point ?? (step as ClickStep)?.Point ?? (step as HoverStep)?.Point) is { } point)
            _pointer = Tuple.Create(new WeakReference<T>(aimedAt), point);
        _screenPoint = (step as PointerStep)?.ScreenPoint ?? _screenPoint;
        if (IsDown(step))
            Remember(new Hold(client, adapter.ThreadOf(window), window, step));
        return input;
    }

    public PointerReply Describe(T window)
    {
        var point = PointerIn(window);
        return new PointerReply
        {
            Point = point,
            Hit = point is not null && adapter.Input.HitTest(window, point) is { } hit ? refs.IdOf(hit) : null,
            Hovered = [.. adapter.Tree.Descendants([window]).Where(adapter.Input.IsUnderPointer).Select(refs.IdOf)],
            CapturedBy = adapter.Input.CapturedBy is { } captured && adapter.Tree.WindowOf(captured) is not null
                ? refs.IdOf(captured)
                : null,
            Pressed = [.. Holds().Select(hold => hold.Step).OfType<PointerStep>().Select(step => step.Button)],
        };
    }

    public Done ReleaseOnDisconnect(uint client)
    {
        lock (_holds)
            _releasingOnDisconnect.Add(client);
        return new Done();
    }

    public void OnDisconnect(uint client)
    {
        bool releasesAll;
        lock (_holds)
            releasesAll = _releasingOnDisconnect.Remove(client);
        if (releasesAll)
            ReleaseAll();
    }

    public void ReleaseGestureOf(uint client) =>
        Release(hold => hold.Client == client && hold.Step is PointerStep { StaysDown: false });

    public void ReleaseAll() => Release(_ => true);

    private static bool IsDown(IStep step) =>
        step is PointerStep { Phase: PointerPhase.Down } or KeyStep { Phase: KeyPhase.Down };

    private static bool IsSameControl(IStep held, IStep step) =>
        (held is PointerStep button && button.Button == (step as PointerStep)?.Button)
        || (held is KeyStep key && key.Key == (step as KeyStep)?.Key);

    private static ProbeException Refusal(string why) => new(ErrorCode.UnsupportedAction, why);

    private Point? PointerIn(T window) =>
        _pointer is { } last && last.Item1.TryGetTarget(out var own) && own == window ? last.Item2 : null;

    /// <summary>Adjusts a step for the buttons and keys that are already down.</summary>
    private IStep Adjust(T window, IStep step)
    {
        var holds = Holds();
        var grab = Grab();
        bool IsHeld(string key, Func<Modifiers, bool> flag) =>
            holds.Exists(hold => hold.Step is KeyStep down && (down.Key == key || flag(down.Modifiers)));

        switch (step)
        {
            case ClickStep when grab is not null:
                throw Refusal("a pointer button is down: xamine pointer up");
            case HoverStep hover when grab is not null:
                return Adjust(window, new PointerStep { Point = hover.Point });
            case PointerStep when grab is not null && grab.Thread != adapter.ThreadOf(window):
                throw Refusal("the pointer is down in a window of another UI thread; xamine drag crosses threads");
            case PointerStep { Point: null } resting when grab is not null:
                // The window may have moved or closed since, and the pointer has not.
                resting.Point = PointerIn(window);
                resting.ScreenPoint = _screenPoint;
                break;
            case PointerStep pointer:
                pointer.Point ??= PointerIn(window)
                    ?? throw Refusal("the pointer is not in this window: name a target or a point");
                pointer.ScreenPoint ??= adapter.Frames.ToScreen(window, pointer.Point);
                break;
            case KeyStep key when IsHeld("LeftCtrl", held => held.Control) || IsHeld("LeftAlt", held => held.Alt):
                key.Text = null;
                break;
            case KeyStep key when IsHeld("LeftShift", held => held.Shift):
                key.Text = key.Text?.ToUpperInvariant();
                break;
        }
        return step;
    }

    private Hold? Grab() => Holds().Find(hold => hold.Step is PointerStep);

    private List<Hold> Holds()
    {
        lock (_holds)
            return [.. _holds];
    }

    private void Remember(Hold hold)
    {
        hold.Expiry = new Timer(_ => Release(other => other == hold), null, MaxHoldMs, Timeout.Infinite);
        lock (_holds)
            _holds.Add(hold);
    }

    private void Forget(Hold hold)
    {
        hold.Expiry?.Dispose();
        lock (_holds)
            _holds.Remove(hold);
    }

    private void Release(Predicate<Hold> isMeant)
    {
        UiThread[] threads;
        lock (_holds)
            threads = [.. _threads];
        foreach (var thread in threads)
        {
            thread.PostGuarded(log, "release a button or key", () =>
            {
                foreach (var hold in Holds().FindAll(isMeant).Where(hold => hold.Thread == thread).Reverse())
                {
                    IStep end = hold.Step is KeyStep key
                        ? new KeyStep { Key = key.Key, Phase = KeyPhase.Up }
                        : new PointerStep { Button = ((PointerStep)hold.Step).Button, Phase = PointerPhase.Cancel };
                    Perform(hold.Client, hold.Window, hold.Window, end)?.Invoke();
                }
            });
        }
    }

    private sealed class Hold(uint client, UiThread thread, T window, IStep step)
    {
        public uint Client => client;

        public UiThread Thread => thread;

        public T Window => window;

        public IStep Step => step;

        public Timer? Expiry { get; set; }
    }
}
