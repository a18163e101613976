namespace Awkward;

public sealed class LeakyView : UserControl
{
    public LeakyView(bool isRepaired)
    {
        Rates.Changed += OnRates;
        if (isRepaired)
            Unloaded += (_, _) => Rates.Changed -= OnRates;
    }

    private void OnRates(object? sender, EventArgs e) => Content = "updated";
}
