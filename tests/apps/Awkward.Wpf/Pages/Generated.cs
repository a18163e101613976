using System.Diagnostics;
using System.Windows.Controls.Primitives;
using System.Windows.Media;
using System.Windows.Media.Imaging;
using System.Windows.Threading;

namespace Awkward.Pages;

/// <summary>The pages that are too large to write out.</summary>
internal static class Generated
{
    /// <summary>Cells of two elements each.</summary>
    public static UIElement Large(int count)
    {
        var cells = new UniformGrid { Name = "cells", Columns = 50 };
        for (var index = 0; index < count; index++)
        {
            cells.Children.Add(
                new Border { Child = new TextBlock { Name = $"cell{index}", Text = $"{index}", FontSize = 4 } });
        }
        return Timed(new ScrollViewer { Content = cells });
    }

    /// <summary>With buttons that time a bare walk, a bare render and the frames of the window.</summary>
    public static UIElement Timed(UIElement page) => new DockPanel
    {
        Children = { Meter("walk", TimeBareWalk), Meter("render", TimeBareRender), FrameMeter(), page },
    };

    /// <summary>WPF's own layout gives up at about 250 levels.</summary>
    public static UIElement Deep()
    {
        UIElement inner = new TextBlock { Name = "bottom", Text = "Bottom" };
        for (var depth = 0; depth < 200; depth++)
            inner = new Border { Child = inner };
        return inner;
    }

    /// <summary>Rows that are replaced without end.</summary>
    public static UIElement Churn()
    {
        var (rows, census, next) = (new StackPanel { Name = "rows" }, new Census(), 0);
        var timer = new DispatcherTimer { Interval = TimeSpan.FromMilliseconds(20) };
        timer.Tick += (_, _) =>
        {
            var label = new TextBlock();
            label.SetBinding(TextBlock.TextProperty, next % 5 == 0 ? "Missing" : "Count");
            rows.Children.Add(
                new StackPanel { Children = { new Button { Name = $"row{next++}", Content = "Row" }, label } });
            if (rows.Children.Count <= 12)
                return;
            census.NoteRemoved(rows.Children[0]);
            rows.Children.RemoveAt(0);
        };
        timer.Start();
        var field = new TextBox { Name = "field", IsUndoEnabled = false };
        DockPanel.SetDock(field, Dock.Top);
        return new DockPanel { Children = { Meter("census", _ => census.Take()), field, rows } };
    }

    private static Button Meter(string name, Func<Window, string> measure)
    {
        var button = new Button { Name = name, Content = name };
        DockPanel.SetDock(button, Dock.Top);
        button.Click += (_, _) => ((Model)button.DataContext).Status = measure(Window.GetWindow(button));
        return button;
    }

    /// <summary>Gives the milliseconds between the next sixty frames.</summary>
    private static Button FrameMeter()
    {
        var button = new Button { Name = "frames", Content = "frames" };
        DockPanel.SetDock(button, Dock.Top);
        button.Click += (_, _) =>
        {
            var (model, clock, gaps) = ((Model)button.DataContext, new Stopwatch(), new List<double>());
            model.Status = "timing";
            void OnFrame(object? sender, EventArgs e)
            {
                if (clock.IsRunning)
                    gaps.Add(clock.Elapsed.TotalMilliseconds);
                clock.Restart();
                button.Opacity = 1 - (gaps.Count % 2 * 0.1);
                if (gaps.Count < 60)
                    return;
                CompositionTarget.Rendering -= OnFrame;
                model.Status = string.Join(" ", gaps.Select(gap => FormattableString.Invariant($"{gap:F2}")));
            }
            CompositionTarget.Rendering += OnFrame;
        };
        return button;
    }

    private static string TimeBareRender(Window window)
    {
        var clock = Stopwatch.StartNew();
        new RenderTargetBitmap((int)window.ActualWidth, (int)window.ActualHeight, 96, 96, PixelFormats.Pbgra32)
            .Render(window);
        return FormattableString.Invariant($"{clock.Elapsed.TotalMilliseconds:F3}");
    }

    /// <summary>Reads six fields of every element, and gives their number and the milliseconds.</summary>
    private static string TimeBareWalk(Window root)
    {
        var clock = Stopwatch.StartNew();
        var facts = new List<(string, string?, string?, Size?, bool?, bool?)>();
        var pending = new Stack<DependencyObject>([root]);
        while (pending.TryPop(out var visual))
        {
            var element = visual as FrameworkElement;
            facts.Add((visual.GetType().Name, element?.Name, (visual as TextBlock)?.Text,
                element?.RenderSize, element?.IsVisible, element?.IsEnabled));
            for (var index = VisualTreeHelper.GetChildrenCount(visual) - 1; index >= 0; index--)
                pending.Push(VisualTreeHelper.GetChild(visual, index));
        }

        return FormattableString.Invariant($"{facts.Count} {clock.Elapsed.TotalMilliseconds:F3}");
    }
}
