using Avalonia.Controls;
using Avalonia.Controls.Templates;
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
        grid.RowDetailsTemplate = new FuncDataTemplate<Invoice>((own, _) => new TextBlock { Text = own.Year });
        grid.RowDetailsVisibilityMode = DataGridRowDetailsVisibilityMode.VisibleWhenSelected;
        grid.HeadersVisibility = DataGridHeadersVisibility.All;
        grid.LoadingRow += (_, e) => e.Row.Header = $"No. {e.Row.Index}";
        Content = grid;
    }
}
