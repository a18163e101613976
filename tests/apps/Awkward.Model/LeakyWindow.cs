namespace Awkward;

/// <summary>A window that hands itself to something that lives longer. A repaired one takes that back.</summary>
public sealed partial class LeakyWindow
{
    public static readonly string[] Faults =
        ["event", "service", "timer", "list", "closure", "generic", "await", "model"];

    public LeakyWindow(string fault, bool isRepaired)
    {
        (Title, Width, Height, Tag) = ("Leaky", 200, 100, new byte[2_000_000]);
        var repair = fault switch
        {
            "event" => Subscribe(),
            "service" => SubscribeToService(),
            "timer" => StartTimer(),
            "list" => Remember(),
            "closure" => Capture(this),
            "generic" => SubscribeToTopic(),
            "await" => StartPolling(),
            _ => Checkout.Watch(model => DataContext = model),
        };
        if (isRepaired)
            Closed += (_, _) => repair();
    }

    private static Action Capture(LeakyWindow window)
    {
        Rates.Callbacks.Add(() => window.Title = "called");
        return Rates.Callbacks.Clear;
    }

    private Action Subscribe()
    {
        Rates.Changed += OnRates;
        return () => Rates.Changed -= OnRates;
    }

    private Action SubscribeToService()
    {
        Rates.Current.Updated += OnRates;
        return () => Rates.Current.Updated -= OnRates;
    }

    private Action Remember()
    {
        Rates.Recent.Add(this);
        return () => Rates.Recent.Remove(this);
    }

    private Action SubscribeToTopic()
    {
        Topic<string>.Published += OnTopic;
        return () => Topic<string>.Published -= OnTopic;
    }

    private Action StartPolling()
    {
        var stop = new CancellationTokenSource();
        _ = Poll(stop.Token);
        return stop.Cancel;
    }

    private async Task Poll(CancellationToken stop) => Title = await Next(stop);

    private static async Task<string> Next(CancellationToken stop)
    {
        await Task.Delay(TimeSpan.FromHours(1), stop);
        return "polled";
    }

    private void OnTopic(string message) => Title = message;

    private void OnRates(object? sender, EventArgs e) => Title = "updated";

    private void OnTick(object? sender, EventArgs e) => Title = "ticked";

    /// <summary>Only its use as a data context shows that this is a view model.</summary>
    private sealed class Checkout
    {
        public string Card { get; private set; } = string.Concat("4111", "-heap-value");

        public static Action Watch(Action<object> show)
        {
            var checkout = new Checkout();
            show(checkout);
            Rates.Current.Opened += checkout.OnOpened;
            return () => Rates.Current.Opened -= checkout.OnOpened;
        }

        private void OnOpened(object? sender, EventArgs e) => Card = "";
    }
}
