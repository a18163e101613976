using System.Windows.Controls;
using System.Windows.Data;

namespace Awkward.Pages;

public partial class Invoices : UserControl
{
    public Invoices()
    {
        InitializeComponent();
        var view = new ListCollectionView(Invoice.Range(0, 45, Say));
        view.GroupDescriptions.Add(new PropertyGroupDescription(nameof(Invoice.Region)));
        grid.ItemsSource = view;
    }

    private void Say(string text) => ((Model)DataContext).Status = text;

    private void OnSelected(object sender, SelectionChangedEventArgs e)
    {
        if (e.OriginalSource == grid && grid.SelectedItem is Invoice chosen)
            Say($"chose {chosen.Id}");
    }
}
