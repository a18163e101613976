using System.Windows.Controls;
using System.Windows.Data;

namespace Awkward.Pages;

public partial class Invoices : UserControl
{
    public Invoices() : this(45, nameof(Invoice.Region))
    {
    }

    protected Invoices(int count, params string[] groups)
    {
        InitializeComponent();
        var view = new ListCollectionView(Invoice.Range(0, count, Say));
        foreach (var member in groups)
            view.GroupDescriptions.Add(new PropertyGroupDescription(member));
        VirtualizingPanel.SetIsVirtualizingWhenGrouping(grid, groups.Length > 1);
        grid.ItemsSource = view;
    }

    private void Say(string text) => ((Model)DataContext).Status = text;

    private void OnSelected(object sender, SelectionChangedEventArgs e)
    {
        if (e.OriginalSource == grid && grid.SelectedItem is Invoice chosen)
            Say($"chose {chosen.Id}");
    }
}
