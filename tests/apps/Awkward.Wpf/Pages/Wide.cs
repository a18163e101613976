using System.Windows;
using System.Windows.Controls;
using System.Windows.Data;

namespace Awkward.Pages;

/// <summary>A grid whose last column is far out of view.</summary>
public sealed class Wide : UserControl
{
    public Wide()
    {
        var grid = new DataGrid
        {
            Name = "grid",
            AutoGenerateColumns = false,
            EnableColumnVirtualization = true,
            ItemsSource = Invoice.Range(0, 4, text => ((Model)DataContext).Status = text),
        };
        foreach (var member in new[] { "Id", "Region", "Owner", "Note", "Remark" })
            grid.Columns.Add(new DataGridTextColumn { Header = member, Binding = new Binding(member), Width = 450 });
        var details = new FrameworkElementFactory(typeof(TextBlock));
        details.SetBinding(TextBlock.TextProperty, new Binding("Year"));
        grid.RowDetailsTemplate = new DataTemplate { VisualTree = details };
        grid.LoadingRow += (_, e) => e.Row.Header = $"No. {e.Row.GetIndex()}";
        Content = grid;
    }
}
