namespace Awkward.Pages;

public sealed partial class Documents : UserControl
{
    public Documents()
    {
        InitializeComponent();
        entries.ItemsSource = new System.Collections.ObjectModel.ObservableCollection<Entry>
        {
            new() { Title = "First" },
        };
    }

    public sealed class Entry
    {
        public string Title { get; set; } = "";
    }
}
