using CommunityToolkit.Mvvm.ComponentModel;

namespace Awkward;

/// <summary>Members that take a value, change it, or refuse it.</summary>
public sealed partial class Entry : ObservableObject
{
    [ObservableProperty] private int _quantity = 1;
    [ObservableProperty] private decimal _price;
    [ObservableProperty] private string _delayed = "";
    [ObservableProperty] private bool _agreed;
    [ObservableProperty] private string? _size;
    private List<Entry>? _rows;
    private int _limited = 1;
    private string _shouted = "";

    public int Limited
    {
        get => _limited;
        set => SetProperty(ref _limited, Math.Min(10, value));
    }

    public string Shouted
    {
        get => _shouted;
        set => SetProperty(ref _shouted, value.ToUpperInvariant());
    }

    public string Guarded
    {
        get => $"kept {_limited}";
        set => throw new ArgumentException($"not {value}");
    }

    public bool Vetoed
    {
        get => _limited < 0;
        set => _ = value;
    }

    public string FixedSize
    {
        get => Sizes[0];
        set => _ = value;
    }

    public IReadOnlyList<string> Sizes { get; } = ["1", "2", "3", "4"];

    public IReadOnlyList<string> Woods { get; } = ["Oakum", "Oak", "Pine"];

    public string LongText { get; } = new string('z', 5000) + "END";

    public Task<string> Pending { get; } = new TaskCompletionSource<string>().Task;

    public List<Entry> Rows => _rows ??= [new(), new()];
}
