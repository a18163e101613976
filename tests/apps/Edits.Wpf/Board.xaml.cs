using System.Windows.Media;

namespace Edits;

public sealed partial class Board : UserControl
{
    private readonly Departures _departures = new();

    public Board()
    {
        InitializeComponent();
        wired.Click += OnPlus;
        // constructor
    }

    private void OnPlus(object? sender, RoutedEventArgs e) => ((ContentControl)sender!).Content += "+";

    private void OnStar(object? sender, RoutedEventArgs e) => ((ContentControl)sender!).Content += "*";

    private void OnNoteShown(object? sender, RoutedEventArgs e) => _departures.NoteShown(Under(this));

    private void OnCountDepartures(object? sender, RoutedEventArgs e) =>
        ((Shop)DataContext!).Status = _departures.Count();

    private static IEnumerable<DependencyObject> Under(DependencyObject parent) =>
        Enumerable.Range(0, VisualTreeHelper.GetChildrenCount(parent))
            .Select(index => VisualTreeHelper.GetChild(parent, index))
            .SelectMany(child => Under(child).Prepend(child));

    // members
}
