using System.Collections.ObjectModel;
using CommunityToolkit.Mvvm.ComponentModel;
using CommunityToolkit.Mvvm.Input;

namespace Awkward;

/// <summary>A model that differs between runs, as the words in <c>AWKWARD_VALUE</c> say.</summary>
public sealed partial class Ledger : ObservableObject
{
    [ObservableProperty] private string _history = "";

    public IReadOnlyList<string> People { get; } = Ordered("Ann", "Bob", "Cy");

    public IReadOnlyList<Item> Parcels { get; } = Ordered(new Item(1), new Item(2));

    public ObservableCollection<string> Goods { get; } = [.. Ordered("Pear", "Hammer", "Apple")];

    public static bool Has(string word) =>
        Environment.GetEnvironmentVariable("AWKWARD_VALUE")?.Split(',').Contains(word) == true;

    public static T[] Ordered<T>(params T[] items) => Has("swap") ? [.. Enumerable.Reverse(items)] : items;

    [RelayCommand]
    public void Note(object what) => History += $"{what};";

    [RelayCommand]
    private void Filter()
    {
        if (!Has("unfiltered"))
            Goods.Remove("Hammer");
    }

    [RelayCommand]
    private void Sort()
    {
        var sorted = Goods.OrderBy(name => Has("unsorted") ? -name[0] : name[0]).ToList();
        for (var place = 0; place < sorted.Count; place++)
            Goods.Move(Goods.IndexOf(sorted[place]), place);
    }

    [RelayCommand]
    private static void Save()
    {
        if (Has("throwing"))
            throw new TimeoutException("the save failed");
    }
}
