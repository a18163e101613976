using CommunityToolkit.Mvvm.ComponentModel;
using CommunityToolkit.Mvvm.Input;

namespace Edits.Model;

public sealed partial class Counter : ObservableObject
{
    [ObservableProperty]
    private int _count;

    [RelayCommand]
    private void Add() => Count++;

    [RelayCommand]
    private void AddTen() => Count += 10;
}
