using System.Windows;
using Orders.ViewModels;
using Orders.Views;

namespace Orders;

public sealed partial class App : Application
{
    protected override void OnStartup(StartupEventArgs e)
    {
        base.OnStartup(e);
        var window = new MainWindow();
        window.DataContext = new MainViewModel(question =>
            Task.FromResult(
                MessageBox.Show(window, question, "Confirm", MessageBoxButton.YesNo) == MessageBoxResult.Yes));
        window.Show();
    }
}
