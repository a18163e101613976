using System.Windows.Data;

namespace Awkward.Pages;

public sealed partial class SignIn : UserControl
{
    public SignIn()
    {
        InitializeComponent();
        var column = new DataGridTextColumn { Binding = new Binding("User") };
        var header = new Binding("ApiKey") { Source = DataContext };
        BindingOperations.SetBinding(column, DataGridColumn.HeaderProperty, header);
        grid.Columns.Add(column);
    }

    private void OnPasswordChanged(object sender, RoutedEventArgs e) => ((Login)DataContext).Code = pw.Password;
}
