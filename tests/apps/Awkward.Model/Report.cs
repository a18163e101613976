using System.ComponentModel;
using System.Diagnostics;

namespace Awkward;

/// <summary>Slow work, which notes how long it has really taken.</summary>
public sealed class Report : INotifyPropertyChanged
{
    public const int SlowMs = 600;

    public event PropertyChangedEventHandler? PropertyChanged;

    public long LastMs { get; private set; }

    public int Price { get; private set; }

    public int Tax { get; private set; }

    public IReadOnlyList<string> Lines { get; private set; } = [];

    public IReadOnlyList<string> FewAtATime { get; private set; } = [];

    public void Export() => Change(() => LastMs = FormatRows());

    public async void ExportElsewhere() => LastMs = await Task.Run(FormatRows);

    public void RaisePrice() => Change(() => Price++);

    public void RaiseTax() => Change(() => Tax++);

    public void FillLines() => Change(() => Lines = Rows());

    public void FillFewAtATime() => Change(() => FewAtATime = Rows());

    private static long FormatRows()
    {
        var clock = Stopwatch.StartNew();
        while (clock.ElapsedMilliseconds < SlowMs) { }
        return clock.ElapsedMilliseconds;
    }

    private static string[] Rows() => [.. Enumerable.Range(0, 2000).Select(number => $"line {number}")];

    private void Change(Action change)
    {
        change();
        PropertyChanged?.Invoke(this, new PropertyChangedEventArgs(""));
    }
}
