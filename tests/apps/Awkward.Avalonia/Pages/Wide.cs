using Avalonia.Controls;
using Avalonia.Data;

namespace Awkward.Pages;

/// <summary>A grid whose last column is far out of view.</summary>
public sealed class Wide : UserControl
{
    public Wide()
    {
        var grid = new DataGrid
        {
            Name = "grid",
            ItemsSource = Invoice.Range(0, 4, text => ((Model)DataContext!).Status = text),
        };
        foreach (var member in new[] { "Id", "Region", "Owner", "Note", "Remark" })
        {
            var binding = new Binding(member);
            grid.Columns.Add(new DataGridTextColumn { Header = member, Binding = binding, Width = new(450) });
        }
        Content = grid;
    }
}
