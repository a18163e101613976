using Avalonia.Collections;
using Avalonia.Controls;

namespace Awkward.Pages;

public partial class Invoices : UserControl
{
    public Invoices()
    {
        InitializeComponent();
        var view = new DataGridCollectionView(Invoice.Range(0, 45, Say));
        view.GroupDescriptions.Add(new DataGridPathGroupDescription(nameof(Invoice.Region)));
        grid.ItemsSource = view;
    }

    private void Say(string text) => ((Model)DataContext!).Status = text;

    private void OnSelected(object? sender, SelectionChangedEventArgs e)
    {
        if (e.Source == grid && grid.SelectedItem is Invoice chosen && DataContext is not null)
            Say($"chose {chosen.Id}");
    }
}
