using Avalonia.Controls;
using Avalonia.Input.Platform;

namespace Awkward.Pages;

/// <summary>Windows that each answer a close in their own way, and fields for the clipboard.</summary>
public sealed class Closings : StackPanel
{
    public Closings()
    {
        Add("about", () => Create("About").ShowDialog(Owner));
        Add("fixed", () => Create("Fixed", canResize: false).Show(Owner));
        Add("plain", () => Open("Plain", (_, _) => { }));
        Add("stubborn", () => Open("Stubborn", (_, e) => e.Cancel = true));
        Add("hiding", () => Open("Hiding", (window, e) =>
        {
            e.Cancel = true;
            window.Hide();
        }));
        Add("saving", () => Open("Saving", async (window, e) =>
        {
            e.Cancel = true;
            await Task.Delay(200);
            window.Close();
        }));
        Add("asking", () => Open("Asking", async (window, e) =>
        {
            e.Cancel = true;
            var yes = new Button { Content = "Yes" };
            var question = new Window { Title = "Save changes?", Width = 200, Height = 100, Content = yes };
            yes.Click += (_, _) => question.Close(true);
            if (await question.ShowDialog<bool>(window))
                window.Close();
        }));
        Add("copyKey", () => Owner.Clipboard!.SetTextAsync($"key={Model.ApiKey}"));
        Children.Add(new TextBox { Name = "note" });
        Children.Add(new TextBox { Name = "password", PasswordChar = '*' });
    }

    private Window Owner => (Window)TopLevel.GetTopLevel(this)!;

    private Model Model => (Model)DataContext!;

    private void Add(string name, Action action)
    {
        var button = new Button { Name = name, Content = name };
        button.Click += (_, _) => action();
        Children.Add(button);
    }

    private Window Create(string title, bool canResize = true)
    {
        var (model, report) = (Model, new Button { Name = "report", Content = "Report" });
        var window = new Window { Title = title, Width = 300, Height = 200, CanResize = canResize, Content = report };
        report.Click += (_, _) => model.Status =
            $"{window.WindowState} {window.ClientSize.Width} wide at {window.Position.X},{window.Position.Y}";
        window.Closed += (_, _) => model.Status = $"{title} closed";
        return window;
    }

    /// <summary>The handler hears only the user's requests.</summary>
    private void Open(string title, Action<Window, WindowClosingEventArgs> onClosing)
    {
        var (model, window) = (Model, Create(title));
        window.Closing += (_, e) =>
        {
            if (e.IsProgrammatic)
                return;
            model.Count++;
            onClosing(window, e);
        };
        window.Show();
    }
}
