using System.Diagnostics;
using Avalonia;
using Avalonia.Controls;
using Avalonia.Controls.Primitives;
using Avalonia.VisualTree;

namespace Awkward.Pages;

/// <summary>The pages that are too large to write out.</summary>
internal static class Generated
{
    /// <summary>Cells of two elements each, and a button that times a bare walk of them.</summary>
    public static Control Large(int count)
    {
        var cells = new UniformGrid { Name = "cells", Columns = 50 };
        for (var index = 0; index < count; index++)
            cells.Children.Add(new Border { Child = new TextBlock { Name = $"cell{index}", Text = $"{index}", FontSize = 4 } });
        var walk = new Button { Name = "walk", Content = "Walk", [DockPanel.DockProperty] = Dock.Top };
        walk.Click += (_, _) => ((Model)walk.DataContext!).Status = TimeBareWalk(TopLevel.GetTopLevel(walk)!);
        return new DockPanel { Children = { walk, new ScrollViewer { Content = cells } } };
    }

    public static Control Deep()
    {
        Control inner = new TextBlock { Name = "bottom", Text = "Bottom" };
        for (var depth = 0; depth < 1500; depth++)
            inner = new Border { Child = inner };
        return inner;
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
            facts.Add((visual.GetType().Name, visual.Name, (visual as TextBlock)?.Text, visual.Bounds, visual.IsEffectivelyVisible, isEnabled));
            foreach (var child in visual.GetVisualChildren())
                pending.Push(child);
        }

        return FormattableString.Invariant($"{facts.Count} {clock.Elapsed.TotalMilliseconds:F3}");
    }
}
