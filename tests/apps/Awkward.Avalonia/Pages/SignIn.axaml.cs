using Avalonia.Controls;
using Avalonia.Data;

namespace Awkward.Pages;

public sealed partial class SignIn : UserControl
{
    public SignIn()
    {
        InitializeComponent();
        var column = new DataGridTextColumn { Binding = new Binding("User") };
        var header = new Binding("ApiKey") { Source = DataContext };
        column.Bind(DataGridColumn.HeaderProperty, header);
        grid.Columns.Add(column);
    }
}
