using Avalonia.VisualTree;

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

    private void OnNoteShown(object? sender, RoutedEventArgs e) => _departures.NoteShown(this.GetVisualDescendants());

    private void OnCountDepartures(object? sender, RoutedEventArgs e) =>
        ((Shop)DataContext!).Status = _departures.Count();

    // members
}
