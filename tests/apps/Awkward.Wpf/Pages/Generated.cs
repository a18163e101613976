using System.Windows.Controls.Primitives;

namespace Awkward.Pages;

/// <summary>The pages that are too large to write out.</summary>
internal static class Generated
{
    public static UIElement Large()
    {
        var cells = new UniformGrid { Name = "cells", Columns = 50 };
        for (var index = 0; index < 5000; index++)
            cells.Children.Add(new Border { Child = new TextBlock { Name = $"cell{index}", Text = $"{index}", FontSize = 4 } });
        return cells;
    }

    /// <summary>WPF's own layout gives up at about 250 levels.</summary>
    public static UIElement Deep()
    {
        UIElement inner = new TextBlock { Name = "bottom", Text = "Bottom" };
        for (var depth = 0; depth < 200; depth++)
            inner = new Border { Child = inner };
        return inner;
    }
}
