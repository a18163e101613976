using CommunityToolkit.Mvvm.ComponentModel;
using CommunityToolkit.Mvvm.Input;

namespace Edits.Model;

public sealed partial class Shop : ObservableObject
{
    private readonly Dictionary<string, Counter> _counters = [];

    [ObservableProperty]
    private string _owner = "Ada";

    [ObservableProperty]
    private string _status = "ready";

    public string City { get; } = "Oslo";

    public int Stock { get; } = 12;

    public bool IsOpen { get; } = true;

    public Item Lamp { get; } = new("Lamp", 40);

    public IReadOnlyList<Item> Items { get; } = [new("Desk", 90), new("Sofa", 70)];

    public IReadOnlyList<string> Rows { get; } = [.. Enumerable.Range(1, 30).Select(number => $"Row {number}")];

    /// <summary>Each edit has a counter of its own, so that it shows only in its own part of the window.</summary>
    public Counter this[string name] => _counters.TryGetValue(name, out var known) ? known : _counters[name] = new();

    public static string Greeting() => "greeting 0";

    [RelayCommand]
    private void Greet() => Status = Greeting();

    // members
}
