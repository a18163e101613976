using System.Collections.ObjectModel;
using System.Globalization;
using CommunityToolkit.Mvvm.ComponentModel;
using CommunityToolkit.Mvvm.Input;

namespace Awkward;

/// <summary>What every framework's pages bind to. Whatever happens is shown in <see cref="Status"/>.</summary>
public sealed partial class Model : ObservableObject
{
    [ObservableProperty]
    private string _status = "ready";

    [ObservableProperty]
    private int _count;

    [ObservableProperty]
    [NotifyCanExecuteChangedFor(nameof(GreetCommand))]
    private string _userName = "";

    [ObservableProperty]
    private string _city = "";

    [ObservableProperty]
    private bool _isCovered = true;

    [ObservableProperty]
    private bool _isLoaded;

    [ObservableProperty]
    private long _ticks;

    [ObservableProperty]
    private Item? _chosen;

    [ObservableProperty]
    private string _password = "";

    [ObservableProperty]
    private string _pin = "4321-hidden";

    public Applicant Applicant { get; } = new();

    public Note Note { get; } = new();

    public List<int> Fifty { get; } = [.. Enumerable.Range(0, 50)];

    public List<int> FiftyOne { get; } = [.. Enumerable.Range(0, 51)];

    public ObservableCollection<Item> Items { get; } = [.. Enumerable.Range(0, 10_000).Select(id => new Item(id))];

    public IReadOnlyList<Item> Few { get; } = [new(1), new(2), new(3)];

    public IReadOnlyList<Folder> Folders { get; } =
        [new("src", [new("views", [new("Main", [])]), new("a > b", [])]), new("docs", [])];

    public string ApiKey { get; } = "key-4711-hidden";

    public string Hostile { get; } = "a\u001b[31m\"b\nWindow \"fake\" e1";

    public string Broken => throw new InvalidOperationException($"no value while {Status}");

    partial void OnCityChanged(string value) => Status = $"city {value}";

    partial void OnChosenChanged(Item? value) => Status = $"chose {value?.Name}";

    partial void OnPasswordChanged(string value) => Status = $"length {value.Length}";

    [RelayCommand]
    private void Say(string text) => Status = text;

    [RelayCommand]
    private void Add() => Count++;

    private bool CanGreet() => UserName.Length > 0;

    [RelayCommand(CanExecute = nameof(CanGreet))]
    private void Greet() => Status = $"hello {UserName}";

    [RelayCommand]
    private void Uncover() => IsCovered = false;

    [RelayCommand]
    private void Remove(Item item)
    {
        Items.Remove(item);
        Status = $"removed {item.Name}";
    }

    [RelayCommand]
    private void Slow()
    {
        Hold();
        Count++;
    }

    [RelayCommand]
    private async Task Load()
    {
        await Task.Delay(900);
        IsLoaded = true;
    }

    [RelayCommand]
    private void Block()
    {
        Hold();
        Status = "unblocked";
    }

    [RelayCommand]
    private void Print()
    {
        Console.WriteLine($"printed {Status}");
        Console.Error.WriteLine("complained");
    }

    [RelayCommand]
    private void ShowSurroundings()
    {
        var mark =
            Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.ApplicationData), "awkward-was-here");
        Status = string.Join(
            "|",
            Environment.GetCommandLineArgs().Last(),
            Environment.GetEnvironmentVariable("AWKWARD_VALUE"),
            File.Exists(mark) ? "again" : "first");
        File.WriteAllText(mark, "");
    }

    [RelayCommand]
    private void Throw() => throw new InvalidOperationException($"thrown while {Status}");

    [RelayCommand]
    private void Leak() => throw new TimeoutException($"could not sign in with {Password}");

    [RelayCommand]
    private void Overflow() => Status = Recurse(0).ToString(CultureInfo.InvariantCulture);

    /// <summary>Holds the UI thread for as long as the file <c>blocked</c> is in the working folder.</summary>
    private static void Hold()
    {
        File.WriteAllText("blocked", "");
        while (File.Exists("blocked"))
            Thread.Sleep(10);
    }

    private static int Recurse(int depth) => Recurse(depth + 1) + 1;
}
