using CommunityToolkit.Mvvm.ComponentModel;
using CommunityToolkit.Mvvm.Input;

namespace Edits.Model;

public sealed partial class Counter : ObservableObject
{
    [ObservableProperty]
    private int _count;

    [ObservableProperty]
    private string? _chosen = "b";

    [ObservableProperty]
    private int _index = 1;

    [ObservableProperty]
    private double _small = 50;

    [ObservableProperty]
    private double _big = 500;

    [ObservableProperty]
    private bool _isOn;

    public IReadOnlyList<string> Letters { get; } = ["a", "b", "c"];

    [RelayCommand]
    private void Add() => Count++;

    [RelayCommand]
    private void AddTen() => Count += 10;
}
