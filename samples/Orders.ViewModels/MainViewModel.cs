using System.Collections.ObjectModel;
using CommunityToolkit.Mvvm.ComponentModel;
using CommunityToolkit.Mvvm.Input;

namespace Orders.ViewModels;

public sealed partial class MainViewModel : ObservableObject
{
    private readonly List<Order> _all = [.. Order.Examples(10_000)];
    private readonly Func<string, Task<bool>> _confirm;

    [ObservableProperty]
    private string? _search;

    [ObservableProperty]
    private ObservableCollection<Order> _orders;

    [ObservableProperty]
    private Order? _selected;

    [ObservableProperty]
    [NotifyCanExecuteChangedFor(nameof(SaveCommand), nameof(DeleteCommand))]
    private OrderViewModel? _editor;

    [ObservableProperty]
    private string _message = "Ready";

    /// <param name="confirm">Asks the user a question.</param>
    public MainViewModel(Func<string, Task<bool>> confirm)
    {
        _confirm = confirm;
        _orders = [.. _all];
        Selected = _all[0];
    }

    /// <summary>For previews.</summary>
    public static MainViewModel Example => new(_ => Task.FromResult(false));

    partial void OnSearchChanged(string? value)
    {
        var text = value?.Trim() ?? "";
        bool Matches(Order order) =>
            $"{order.Id} {order.Product} {order.Customer}".Contains(text, StringComparison.OrdinalIgnoreCase);
        Orders = [.. _all.Where(Matches)];
        Selected = Orders.FirstOrDefault();
    }

    partial void OnSelectedChanged(Order? value)
    {
        // A list clears its selection while its items are replaced.
        if (value is null && Orders.Count > 0)
            return;
        var editor = value is null ? null : new OrderViewModel(value);
        if (editor is not null)
            editor.PropertyChanged += (_, _) => SaveCommand.NotifyCanExecuteChanged();
        Editor = editor;
    }

    private bool CanSave() => Editor is { HasErrors: false } editor && editor.Edited != editor.Saved;

    [RelayCommand(CanExecute = nameof(CanSave))]
    private void Save()
    {
        var (saved, edited) = (Editor!.Saved, Editor.Edited);
        _all[_all.IndexOf(saved)] = edited;
        Orders[Orders.IndexOf(saved)] = edited;
        Selected = edited;
        Message = $"Saved order {edited.Id}";
    }

    private bool CanDelete() => Editor is not null;

    [RelayCommand(CanExecute = nameof(CanDelete))]
    private async Task Delete()
    {
        var order = Editor!.Saved;
        if (!await _confirm($"Delete order {order.Id}?"))
            return;
        var index = Orders.IndexOf(order);
        _all.Remove(order);
        Orders.RemoveAt(index);
        Selected = Orders.ElementAtOrDefault(Math.Min(index, Orders.Count - 1));
        Message = $"Deleted order {order.Id}";
    }
}
