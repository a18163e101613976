using Avalonia;
using Avalonia.Controls;
using Avalonia.Threading;

namespace Awkward;

/// <summary>An app that starts with no window. It shows one when the file "show" appears.</summary>
internal static class TrayApp
{
    public static void Start(Application app, bool hasIcons, Action showWindow)
    {
        bool KeepsWaiting()
        {
            if (!File.Exists("show"))
                return true;
            showWindow();
            return false;
        }
        DispatcherTimer.Run(KeepsWaiting, TimeSpan.FromMilliseconds(50));
        if (hasIcons)
        {
            TrayIcon.SetIcons(app, [CreateIcon(showWindow)]);
            ((App)app).SpareIcon = new TrayIcon { ToolTipText = "Spare" };
            NativeMenu.SetMenu(app, [Item("About")]);
        }
        Dispatcher.UIThread.Post(() => Console.WriteLine("shown"));
    }

    private static TrayIcon CreateIcon(Action showWindow)
    {
        var open = new NativeMenuItem("_Open panel");
        open.Click += (_, _) => showWindow();
        var (pause, locked, stop) = (Item("Pause"), Item("Locked"), Item("Stop"));
        // The enum has another name in each version, and its second member is the check box.
        pause.ToggleType++;
        (pause.IsChecked, locked.IsEnabled) = (true, false);
        pause.Click += (_, _) => pause.IsChecked = !pause.IsChecked;
        var heat = new NativeMenuItem("Heat") { Menu = [Item("Low"), Item("High")] };
        NativeMenu menu = [open, pause, locked, stop, new NativeMenuItemSeparator(), heat];
        menu.NeedsUpdate += (_, _) => stop.IsEnabled = false;
        var icon = new TrayIcon { ToolTipText = "Kettle", Menu = menu };
        icon.Clicked += (_, _) => EventFile.Add("icon Left");
        return icon;
    }

    private static NativeMenuItem Item(string text)
    {
        var item = new NativeMenuItem(text);
        item.Click += (_, _) => EventFile.Add(text);
        return item;
    }
}
