using System.Windows.Forms.Integration;
using System.Windows.Media;

namespace Awkward;

/// <summary>An app of Windows Forms with WPF content, and no WPF application.</summary>
internal static class FormsApp
{
    public static int Run()
    {
        var status = new Forms.Label { Name = "status", Text = "ready", Dock = Forms.DockStyle.Top, Height = 40 };
        status.BackColor = System.Drawing.Color.Cyan;
        var note = new TextBox { Name = "note" };
        var size = new ComboBox { Name = "size", ItemsSource = new[] { "Small", "Large" } };
        var save = new Button { Name = "save", Content = "Save" };
        save.Click += (_, _) => status.Text = $"saved {note.Text} {size.SelectedItem}";
        var level = new Slider { Name = "level", Maximum = 100 };
        level.ValueChanged += (_, e) => status.Text = $"level {e.NewValue:0}";
        var content = new StackPanel { Background = Brushes.Lime, Children = { note, size, save, level } };

        using var form = new Forms.Form { Text = "Ledger", ClientSize = new(400, 300) };
        var export = new Forms.ToolStripMenuItem("&Export", null, (_, _) => status.Text += " exported")
        {
            ShortcutKeys = Forms.Keys.Control | Forms.Keys.E,
        };
        var about = new Forms.ToolStripMenuItem("About", null, (_, _) => status.Text = $"about {Ask(form)}");
        form.MainMenuStrip = new() { Items = { new Forms.ToolStripMenuItem("&File", null, export, about) } };
        form.Controls.Add(new ElementHost { Name = "island", Dock = Forms.DockStyle.Fill, Child = content });
        form.Controls.Add(status);
        form.Controls.Add(form.MainMenuStrip);
        form.Shown += (_, _) => Console.WriteLine("shown");
        Forms.Application.Run(form);
        return 0;
    }

    private static Forms.DialogResult Ask(Forms.Form owner)
    {
        var agree = new Forms.Button { Name = "agree", Text = "Agree", DialogResult = Forms.DialogResult.OK };
        using var dialog = new Forms.Form { Text = "About", Controls = { agree }, AcceptButton = agree };
        return dialog.ShowDialog(owner);
    }
}
