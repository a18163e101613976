using System.Diagnostics.Tracing;

namespace Awkward.Pages;

/// <summary>A button for each planted freeze, slowness and leak, and for its repaired twin.</summary>
public sealed partial class Troubles
{
    private readonly Report _report = new();
    private readonly List<LeakyWindow> _open = [];

    private Dictionary<string, Action> Buttons => new()
    {
        ["result"] = Freezes.OnResult,
        ["resultRepaired"] = Freezes.OnAwait,
        ["lock"] = Freezes.OnLock,
        ["lockRepaired"] = Freezes.OnLockElsewhere,
        ["spin"] = Freezes.OnSpin,
        ["spinRepaired"] = Freezes.OnSpinElsewhere,
        ["read"] = Freezes.OnRead,
        ["readRepaired"] = Freezes.OnReadAsync,
        ["sleep"] = Freezes.OnSleep,
        ["export"] = _report.Export,
        ["exportRepaired"] = _report.ExportElsewhere,
        ["convert"] = _report.RaisePrice,
        ["convertRepaired"] = _report.RaiseTax,
        ["measure"] = () => gauge.Remeasure(Report.SlowMs),
        ["measureRepaired"] = () => gauge.Remeasure(0),
        ["fill"] = _report.FillLines,
        ["fillRepaired"] = _report.FillFewAtATime,
        ["details"] = () => new LeakyWindow("event", isRepaired: false).Show(),
        ["openAll"] = () => OpenAll(areRepaired: false),
        ["openAllRepaired"] = () => OpenAll(areRepaired: true),
        ["closeAll"] = CloseAll,
        ["crowd"] = () => Tag = Enumerable.Range(0, 1_000_000).Select(_ => new[] { new object() }).ToArray(),
        ["showSecret"] = () => slot.Content = new Secrets(),
        ["askRuntime"] = () => tracing.Text = IsTraced ? "traced" : "untraced",
    };

    private static bool IsTraced =>
        EventSource.GetSources().Any(each => each.Name == "Microsoft-Windows-DotNETRuntime" && each.IsEnabled());

    private void OpenAll(bool areRepaired)
    {
        _open.AddRange(LeakyWindow.Faults.Select(fault => new LeakyWindow(fault, areRepaired)));
        _open.ForEach(window => window.Show());
        slot.Content = new LeakyView(areRepaired);
    }

    private void CloseAll()
    {
        _open.ForEach(window => window.Close());
        _open.Clear();
        slot.Content = null;
    }
}
