using System.ComponentModel;
using System.Windows;
using System.Windows.Controls;

namespace Awkward.Pages;

public partial class Details : UserControl
{
    public Details()
    {
        InitializeComponent();
        grid.ItemsSource = Invoice.Range(0, 200, Say);
        // The cells are then in another order than they were made in.
        view.Columns.Move(0, 1);
    }

    private void Say(string text) => ((Model)DataContext).Status = text;

    private void OnHeader(object sender, RoutedEventArgs e)
    {
        if (e.OriginalSource is GridViewColumnHeader { Content: string member })
            grid.Items.SortDescriptions.Insert(0, new SortDescription(member, ListSortDirection.Descending));
    }

    private void OnSelected(object sender, SelectionChangedEventArgs e)
    {
        if (e.OriginalSource == grid && grid.SelectedItem is Invoice chosen)
            Say($"chose {chosen.Id}");
    }
}
