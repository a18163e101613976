using System.Diagnostics;
using Avalonia;
using Avalonia.Controls;
using Avalonia.Controls.Primitives;
using Avalonia.Data;
using Avalonia.Media.Imaging;
using Avalonia.Threading;
using Avalonia.VisualTree;

namespace Awkward.Pages;

/// <summary>The pages that are too large to write out.</summary>
internal static class Generated
{
    /// <summary>Cells of two elements each.</summary>
    public static Control Large(int count)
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
    public static Control Timed(Control page) => new DockPanel
    {
        Children = { Meter("walk", TimeBareWalk), Meter("render", TimeBareRender), FrameMeter(), page },
    };

    public static Control Deep(int levels)
    {
        Control inner = new TextBlock { Name = "bottom", Text = "Bottom" };
        for (var depth = 0; depth < levels; depth++)
            inner = new Border { Child = inner };
        return inner;
    }

    /// <summary>Hidden, so that so many need no layout.</summary>
    public static Control Crowd(int count)
    {
        var crowd = new Panel { IsVisible = false };
        crowd.Children.AddRange(Enumerable.Range(0, count).Select(_ => new Control()).ToList());
        return crowd;
    }

    /// <summary>Broken bindings, no two alike, each with 10 kB of output.</summary>
    public static Control Noise(int count)
    {
        var panel = new Panel();
        for (var index = 0; index < count; index++)
        {
            panel.Children.Add(new TextBlock { [!TextBlock.TextProperty] = new Binding($"Missing{index}") });
            Console.WriteLine(new string('x', 10_000));
        }

        return panel;
    }

    /// <summary>Rows that are replaced without end.</summary>
    public static Control Churn()
    {
        var (rows, census, next) = (new StackPanel { Name = "rows" }, new Census(), 0);
        var timer = new DispatcherTimer { Interval = TimeSpan.FromMilliseconds(20) };
        timer.Tick += (_, _) =>
        {
            var label = new TextBlock { [!TextBlock.TextProperty] = new Binding(next % 5 == 0 ? "Missing" : "Count") };
            rows.Children.Add(
                new StackPanel { Children = { new Button { Name = $"row{next++}", Content = "Row" }, label } });
            if (rows.Children.Count <= 12)
                return;
            census.NoteRemoved(rows.Children[0]);
            rows.Children.RemoveAt(0);
        };
        timer.Start();
        var field = new TextBox { Name = "field", IsUndoEnabled = false };
        DockPanel.SetDock(field, Avalonia.Controls.Dock.Top);
        return new DockPanel { Children = { Meter("census", _ => census.Take()), field, rows } };
    }

    private static Button Meter(string name, Func<TopLevel, string> measure)
    {
        var button = new Button { Name = name, Content = name, [DockPanel.DockProperty] = Avalonia.Controls.Dock.Top };
        button.Click += (_, _) => ((Model)button.DataContext!).Status = measure(TopLevel.GetTopLevel(button)!);
        return button;
    }

    /// <summary>Gives the milliseconds between the next sixty frames.</summary>
    private static Button FrameMeter()
    {
        var button = new Button { Name = "frames", Content = "frames" };
        DockPanel.SetDock(button, Avalonia.Controls.Dock.Top);
        button.Click += (_, _) =>
        {
            var (model, clock, gaps) = ((Model)button.DataContext!, new Stopwatch(), new List<double>());
            model.Status = "timing";
            void OnFrame(TimeSpan time)
            {
                if (clock.IsRunning)
                    gaps.Add(clock.Elapsed.TotalMilliseconds);
                clock.Restart();
                // A frame that changes nothing is not drawn, and is not paced as a real one is.
                button.Opacity = 1 - (gaps.Count % 2 * 0.1);
                if (gaps.Count < 60)
                    TopLevel.GetTopLevel(button)!.RequestAnimationFrame(OnFrame);
                else
                    model.Status = string.Join(" ", gaps.Select(gap => FormattableString.Invariant($"{gap:F2}")));
            }
            OnFrame(default);
        };
        return button;
    }

    private static string TimeBareRender(TopLevel window)
    {
        var clock = Stopwatch.StartNew();
        using var bitmap = new RenderTargetBitmap(PixelSize.FromSize(window.Bounds.Size, 1));
        bitmap.Render(window);
        return FormattableString.Invariant($"{clock.Elapsed.TotalMilliseconds:F3}");
    }

    /// <summary>Reads six fields of every element, and gives their number and the milliseconds.</summary>
    private static string TimeBareWalk(Visual root)
    {
        var clock = Stopwatch.StartNew();
        var facts = new List<(string, string?, string?, Rect, bool, bool)>();
        var pending = new Stack<Visual>([root]);
        while (pending.TryPop(out var visual))
        {
            var isEnabled = visual is not Control { IsEffectivelyEnabled: false };
            facts.Add((visual.GetType().Name, visual.Name, (visual as TextBlock)?.Text,
                visual.Bounds, visual.IsEffectivelyVisible, isEnabled));
            foreach (var child in visual.GetVisualChildren())
                pending.Push(child);
        }

        return FormattableString.Invariant($"{facts.Count} {clock.Elapsed.TotalMilliseconds:F3}");
    }
}
