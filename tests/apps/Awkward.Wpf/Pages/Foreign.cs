using System.Windows;
using System.Windows.Controls;
using System.Windows.Data;
using System.Windows.Media;
using System.Windows.Shapes;
using static Awkward.ForeignControls;

namespace Awkward.Pages;

public sealed class Foreign : UserControl
{
    private const int RowHeight = 24;
    private readonly List<Choice> _rows = [];
    private int _firstRow;

    public Foreign()
    {
        var panel = new StackPanel();
        UIElement[] parts =
        [
            RecycledRows(),
            Navigation(),
            new Switch { Name = "switch", Content = Caption("Wi-Fi") },
            new Lamp { Name = "lamp", Content = Caption("Lamp") },
            new Rating { Name = "rating", Content = Caption("*") },
            new Rating { Name = "password", Content = Caption("*") },
            IconButtons(),
            CodeEditor(),
        ];
        foreach (var part in parts)
            panel.Children.Add(part);
        Content = panel;
    }

    private static TextBlock Caption(string text) => new() { Text = text, Background = Brushes.Transparent };

    private static StackPanel Navigation()
    {
        var group = new List<Choice>();
        Choice Item(string text)
        {
            group.Add(new Choice(group));
            group[^1].Show(text);
            return group[^1];
        }
        return new StackPanel { Name = "nav", Children = { Item("Home"), new Branch("Settings", Item("About")) } };
    }

    /// <summary>A row keeps its place among the children, and is only arranged elsewhere.</summary>
    private StackPanel RecycledRows()
    {
        var canvas = new Canvas { Name = "rows", Height = 4 * RowHeight };
        _rows.AddRange(Enumerable.Range(0, 4).Select(_ => new Choice(_rows)));
        _rows.ForEach(row => canvas.Children.Add(row));
        var next = new Button { Name = "next", Content = "Next" };
        next.Click += (_, _) => PlaceRows(_firstRow + 1);
        PlaceRows(0);
        return new StackPanel { Children = { next, canvas } };
    }

    private void PlaceRows(int first)
    {
        _firstRow = first;
        foreach (var number in Enumerable.Range(first, _rows.Count))
        {
            _rows[number % _rows.Count].Show($"Item {number}");
            Canvas.SetTop(_rows[number % _rows.Count], (number - first) * RowHeight);
        }
    }

    private StackPanel IconButtons()
    {
        var disk = Geometry.Parse("M0,0 H12 V12 H0 Z");
        Resources["SaveIcon"] = disk;
        var drawn = new Button { Content = new System.Windows.Shapes.Path { Data = disk, Fill = Brushes.Black } };
        drawn.Click += (_, _) => Say(this, "saved");
        var symbol = new SymbolIcon { Content = "\uE72D" };
        symbol.SetValue(SymbolIcon.SymbolProperty, Glyph.Share);
        var commanded = new Button { Content = Dot() };
        commanded.SetBinding(Button.CommandProperty, new Binding("AddCommand"));
        var handled = new Button { Content = Dot() };
        handled.Click += OnUndo;
        return new StackPanel { Children = { drawn, new Button { Content = symbol }, commanded, handled } };
    }

    private static Ellipse Dot() => new() { Width = 12, Height = 12, Fill = Brushes.Black };

    private void OnUndo(object sender, RoutedEventArgs e) => Say(this, "undone");

    private static ForeignControls.Editor CodeEditor() => new() { Name = "code", Text = "let a", Height = 80 };
}
