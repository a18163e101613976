using System.Collections.ObjectModel;
using System.Windows.Controls.Primitives;
using System.Windows.Data;
using System.Windows.Media;
using System.Windows.Shapes;
using Curve = System.Windows.Shapes.Path;

namespace Awkward.Pages;

/// <summary>Overlapping, transformed and hollow controls, beside a list that reuses its rows.</summary>
internal static class Scatter
{
    public static DockPanel Create(int seed)
    {
        var board = Logging(new Canvas { Name = "board", Background = Brushes.White, ClipToBounds = true });
        foreach (var piece in Piece.Scatter(seed))
        {
            var element = Element(piece);
            (element.Width, element.Height) = (piece.Width, piece.Height);
            element.RenderTransform = new TransformGroup
            {
                Children = { new RotateTransform(piece.Angle), new ScaleTransform(piece.Scale, piece.Scale) },
            };
            Canvas.SetLeft(element, piece.X);
            Canvas.SetTop(element, piece.Y);
            board.Children.Add(element);
        }
        return new DockPanel { Children = { Rows(), board } };
    }

    private static FrameworkElement Element(Piece piece)
    {
        var name = piece.Name;
        var button = new Button { Name = name, Content = name };
        button.Click += (_, _) => Piece.Log(name);
        switch (piece.Kind)
        {
            case Piece.Kinds.Disabled:
                button.IsEnabled = false;
                break;
            case Piece.Kinds.Ghost:
                button.IsHitTestVisible = false;
                break;
            case Piece.Kinds.Clipped:
                button.Clip = new EllipseGeometry(new Rect(0, 0, 14, 14));
                break;
            case Piece.Kinds.DisablesOnHover:
                button.MouseEnter += (_, _) => button.IsEnabled = false;
                break;
            case Piece.Kinds.DisablesOnPress:
                var holder = new Border { Child = button };
                holder.PreviewMouseDown += (_, _) => button.IsEnabled = false;
                return holder;
            case Piece.Kinds.Flees:
                button.MouseEnter += (_, _) => Canvas.SetLeft(button, (Canvas.GetLeft(button) + 170) % 460);
                break;
            case Piece.Kinds.Intercepted:
                var eater = new Border { Child = button };
                eater.PreviewMouseDown += (_, e) => e.Handled = true;
                return eater;
            case not Piece.Kinds.Button:
                return Other(piece);
        }
        return button;
    }

    private static FrameworkElement Other(Piece piece)
    {
        var name = piece.Name;
        var check = new CheckBox { Name = name, Content = name };
        check.Click += (_, _) => Piece.Log(name);
        var field = new TextBox { Name = name };
        field.TextChanged += (_, _) => Piece.Log(name);
        var curve = Geometry.Parse($"M0,0 C{piece.Width},0 {piece.Width},0 {piece.Width},{piece.Height}");
        var connector = Logging(new Ellipse { Name = $"in{name}", Width = 24, Height = 24, Fill = Brushes.Black });
        return piece.Kind switch
        {
            Piece.Kinds.Solid => Logging(new Border { Name = name, Background = Brushes.Gold }),
            Piece.Kinds.Glass => Logging(new Border { Name = name, Background = Brushes.Transparent }),
            Piece.Kinds.Frame =>
                Logging(new Border { Name = name, BorderBrush = Brushes.Blue, BorderThickness = new(3) }),
            Piece.Kinds.Curve =>
                Logging(new Curve { Name = name, Stroke = Brushes.Red, StrokeThickness = 3, Data = curve }),
            Piece.Kinds.Ring => Logging(new Ellipse { Name = name, Stroke = Brushes.Green, StrokeThickness = 4 }),
            Piece.Kinds.Node => Logging(new Border { Name = name, Background = Brushes.Plum, Child = connector }),
            Piece.Kinds.Check => check,
            _ => field,
        };
    }

    private static T Logging<T>(T element) where T : FrameworkElement
    {
        element.MouseDown += (_, e) =>
        {
            Piece.Log(element.Name);
            e.Handled = true;
        };
        return element;
    }

    /// <summary>Each click gives every row the next item.</summary>
    private static ListBox Rows()
    {
        var items = new ObservableCollection<string>(Enumerable.Range(0, 60).Select(number => $"row{number}"));
        var list = new ListBox { Name = "rows", Width = 150, ItemsSource = items };
        var row = new FrameworkElementFactory(typeof(Button));
        row.SetBinding(ContentControl.ContentProperty, new Binding());
        list.ItemTemplate = new DataTemplate { VisualTree = row };
        VirtualizingPanel.SetVirtualizationMode(list, VirtualizationMode.Recycling);
        void OnClick(object? sender, RoutedEventArgs e)
        {
            Piece.Log(((FrameworkElement)e.OriginalSource).DataContext);
            items.Add(items[0]);
            items.RemoveAt(0);
        }
        list.AddHandler(ButtonBase.ClickEvent, new RoutedEventHandler(OnClick));
        return list;
    }
}
