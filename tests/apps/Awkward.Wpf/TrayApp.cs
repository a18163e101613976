using System.Windows.Threading;

namespace Awkward;

/// <summary>An app that starts with no window. It shows one when the file "show" appears.</summary>
internal static class TrayApp
{
    public static int Run(bool hasIcons, Action showWindow)
    {
        var app = new Application { ShutdownMode = ShutdownMode.OnExplicitShutdown };
        var timer = new DispatcherTimer { Interval = TimeSpan.FromMilliseconds(50), IsEnabled = true };
        timer.Tick += (_, _) =>
        {
            timer.IsEnabled = !File.Exists("show");
            if (!timer.IsEnabled)
                showWindow();
        };
        app.Startup += (_, _) =>
        {
            if (hasIcons)
                app.Properties["icons"] = CreateIcons(showWindow);
            Console.WriteLine("shown");
        };
        return app.Run();
    }

    private static object[] CreateIcons(Action showWindow)
    {
        static Forms.ToolStripMenuItem Item(string text) => new(text, null, (_, _) => EventFile.Add(text));
        var (pause, locked, stop) = (Item("Pause"), Item("Locked"), Item("Stop"));
        (pause.CheckOnClick, pause.Checked, locked.Enabled) = (true, true, false);
        var menu = new Forms.ContextMenuStrip();
        menu.Items.Add("&Open panel", null, (_, _) => showWindow());
        menu.Items.AddRange(new Forms.ToolStripItem[] { pause, locked, stop, new Forms.ToolStripSeparator() });
        menu.Items.Add(new Forms.ToolStripMenuItem("Heat", null, Item("Low"), Item("High")));
        menu.Opening += (_, _) => stop.Enabled = false;
        var kettle = Icon("Kettle");
        kettle.ContextMenuStrip = menu;
        kettle.MouseClick += (_, e) => EventFile.Add($"icon {e.Button}");
        kettle.DoubleClick += (_, _) => EventFile.Add("icon twice");

        var brew = new MenuItem { Header = "Brew" };
        brew.Click += (_, _) => EventFile.Add("Brew");
        var own = new ContextMenu { Items = { brew } };
        var teapot = Icon("Teapot");
        teapot.MouseClick += (_, _) => own.IsOpen = true;
        return [kettle, teapot];
    }

    private static Forms.NotifyIcon Icon(string text) =>
        new() { Text = text, Icon = System.Drawing.SystemIcons.Application, Visible = true };
}
