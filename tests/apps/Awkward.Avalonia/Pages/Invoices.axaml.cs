using Avalonia.Collections;
using Avalonia.Controls;

namespace Awkward.Pages;

public partial class Invoices : UserControl
{
    public Invoices() : this(45, nameof(Invoice.Region))
    {
    }

    protected Invoices(int count, params string[] groups)
    {
        InitializeComponent();
        var view = new DataGridCollectionView(Invoice.Range(0, count, Say));
        foreach (var member in groups)
            view.GroupDescriptions.Add(new DataGridPathGroupDescription(member));
        grid.ItemsSource = view;
    }

    private void Say(string text) => ((Model)DataContext!).Status = text;

    private void OnSelected(object? sender, SelectionChangedEventArgs e)
    {
        if (e.Source == grid && grid.SelectedItem is Invoice chosen && DataContext is not null)
            Say($"chose {chosen.Id}");
    }
}
