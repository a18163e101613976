using Avalonia.Controls;

namespace Awkward.Pages;

/// <summary>Gives its window a native menu, and adds a bar for it on request.</summary>
public sealed class WindowMenu : StackPanel
{
    public WindowMenu()
    {
        var addBar = new Button { Name = "addBar", Content = "Add bar" };
        addBar.Click += (_, _) => Children.Insert(0, new NativeMenuBar());
        Children.Add(addBar);
        var locked = Item("Locked");
        locked.IsEnabled = false;
        var recent = new NativeMenuItem("Recent") { Menu = [Item("notes.txt")] };
        NativeMenu menu = [new NativeMenuItem("_File") { Menu = [Item("Export"), locked, recent] }];
        AttachedToVisualTree += (_, _) => NativeMenu.SetMenu(TopLevel.GetTopLevel(this)!, menu);
    }

    private NativeMenuItem Item(string text)
    {
        var item = new NativeMenuItem(text);
        item.Click += (_, _) => ((Model)DataContext!).Status = $"chose {text}";
        return item;
    }
}
