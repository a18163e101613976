using Avalonia.Controls;
using Avalonia.Interactivity;
using Avalonia.Media;

namespace Awkward.Pages;

public sealed partial class Accounts : UserControl
{
    public Accounts()
    {
        InitializeComponent();
        option.IsChecked = Ledger.Has("swap");
        foreach (var (name, color) in Ledger.Ordered(("keep", Brushes.Green), ("wipe", Brushes.Red)))
        {
            icons.Children.Add(
                Noting(name, new() { Content = new Border { Width = 16, Height = 16, Background = color } }));
        }
        foreach (var name in Ledger.Ordered("First", "Last"))
        {
            var box = new TextBox();
            box.TextChanged += (_, _) => Model.Note($"{name}={box.Text}");
            form.Children.Add(new TextBlock { Text = name });
            form.Children.Add(box);
        }
        foreach (var name in new[] { "one", Ledger.Has("rename") ? "deux" : "two", "three" })
            steps.Children.Add(Noting(name, new() { Name = name, Content = name }));
        if (Ledger.Has("misbound"))
            steps.Children.Add(new TextBlock { [!TextBlock.TextProperty] = new Avalonia.Data.Binding("Missing") });
    }

    private Ledger Model => (Ledger)DataContext!;

    private Button Noting(string what, Button button)
    {
        button.Click += (_, _) => Model.Note(what);
        return button;
    }

    private void OnRow(object? sender, RoutedEventArgs e) =>
        Model.Note(((Button)sender!).DataContext is Item parcel ? parcel.Id : ((Button)sender).DataContext!);
}
