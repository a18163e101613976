using Avalonia;
using Avalonia.Controls;
using Dock.Avalonia.Themes.Fluent;
using Dock.Model.Controls;
using Dock.Model.Core;

namespace Awkward.Pages;

/// <summary>The real Dock library. The last line says where its model has each pane.</summary>
public sealed partial class Docking : UserControl
{
    public Docking()
    {
        // Floating windows need the theme too, and the next page of a shared app must not have it.
        var theme = new DockFluentTheme();
        Application.Current!.Styles.Add(theme);
        DetachedFromVisualTree += (_, _) => Application.Current.Styles.Remove(theme);
        InitializeComponent();
        LayoutUpdated += (_, _) => ShowLayout();
        manager.Factory!.WindowAdded += (_, _) => InvalidateArrange();
        manager.Factory.WindowRemoved += (_, _) => InvalidateArrange();
    }

    private static IEnumerable<string> GroupsIn(IDockable? dockable) => dockable switch
    {
        IToolDock or IDocumentDock when ((IDock)dockable).VisibleDockables is { Count: > 0 } panes =>
            [string.Join("+", panes.Select(pane => pane.Id))],
        IDock { VisibleDockables: { } parts } => parts.SelectMany(GroupsIn),
        _ => [],
    };

    private void ShowLayout()
    {
        var root = (IRootDock)manager.Layout!;
        var floating = (root.Windows ?? []).SelectMany(window => GroupsIn(window.Layout));
        layout.Text = string.Join(", ", GroupsIn(root).Concat(floating.Select(group => $"floating {group}")));
    }
}
