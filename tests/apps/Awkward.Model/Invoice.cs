using CommunityToolkit.Mvvm.ComponentModel;

namespace Awkward;

/// <summary>A row of the grids. It tells the model of each change that reaches it.</summary>
public sealed partial class Invoice(int id, Action<string> say) : ObservableObject
{
    private bool _paid;

    [ObservableProperty]
    private string _owner = "Kim";

    [ObservableProperty]
    private string _note = $"note {id}";

    [ObservableProperty]
    private string _remark = $"far {id}";

    [ObservableProperty]
    private bool _urgent;

    public static IReadOnlyList<string> Owners { get; } = ["Kim", "Lee", "Max"];

    public int Id => id;

    public string Region => $"Region {id / 15}";

    public string Year => $"Year {id / 300}";

    public string AccessToken => $"token-{id}-hidden";

    public List<Invoice> Parts { get; } = [];

    /// <summary>Invoice 3 refuses to be paid.</summary>
    public bool Paid
    {
        get => _paid;
        set
        {
            if (id != 3 && SetProperty(ref _paid, value))
                say($"{id} paid {value}");
        }
    }

    public static List<Invoice> Range(int first, int count, Action<string> say) =>
        [.. Enumerable.Range(first, count).Select(number => new Invoice(number, say))];

    partial void OnOwnerChanged(string value) => say($"{id} owner {value}");

    partial void OnNoteChanged(string value) => say($"{id} note {value}");

    partial void OnRemarkChanged(string value) => say($"{id} remark {value}");

    partial void OnUrgentChanged(bool value) => say($"{id} urgent {value}");
}
