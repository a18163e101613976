using CommunityToolkit.Mvvm.ComponentModel;

namespace Awkward;

public sealed partial class Item(int id) : ObservableObject
{
    [ObservableProperty]
    private string _name = $"Item {id}";

    public int Id => id;

    public string Parity => id % 2 == 0 ? "even" : "odd";

    public string AccessToken => $"token-{id}-hidden";
}
