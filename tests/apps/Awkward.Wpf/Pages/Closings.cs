using System.ComponentModel;

namespace Awkward.Pages;

/// <summary>Windows that each answer a close in their own way, and fields for the clipboard.</summary>
public sealed class Closings : StackPanel
{
    public Closings()
    {
        Add("about", () => Create("About").ShowDialog());
        Add("fixed", () => Create("Fixed", ResizeMode.NoResize).Show());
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
            window.Tag = "saved";
            window.Close();
        }));
        Add("asking", () => Open("Asking", (window, e) =>
        {
            var answer = MessageBox.Show(window, "It has changed.", "Save changes?", MessageBoxButton.YesNo);
            e.Cancel = answer != MessageBoxResult.Yes;
        }));
        Add("notice", () => Model.Status = $"{MessageBox.Show("Go on?", "Notice", MessageBoxButton.OKCancel)}");
        Add("copyKey", () => Clipboard.SetText($"key={Model.ApiKey}"));
        Children.Add(new TextBox { Name = "note" });
        Children.Add(new PasswordBox { Name = "password" });
    }

    private Model Model => (Model)DataContext!;

    private void Add(string name, Action action)
    {
        var button = new Button { Name = name, Content = name };
        button.Click += (_, _) => action();
        Children.Add(button);
    }

    private Window Create(string title, ResizeMode mode = ResizeMode.CanResize)
    {
        var (model, report) = (Model, new Button { Name = "report", Content = "Report" });
        var window = new Window { Title = title, Width = 300, Height = 200, ResizeMode = mode, Content = report };
        report.Click += (_, _) =>
            model.Status = $"{window.WindowState} {window.ActualWidth} wide at {window.Left},{window.Top}";
        window.Closed += (_, _) => model.Status = $"{title} closed";
        return window;
    }

    /// <summary>The handler does not hear of a close by the app, or of the end of the page.</summary>
    private void Open(string title, Action<Window, CancelEventArgs> onClosing)
    {
        var (model, window, main) = (Model, Create(title), Window.GetWindow(this));
        window.Closing += (_, e) =>
        {
            if (window.Tag is not null || Application.Current.MainWindow != main)
                return;
            model.Count++;
            onClosing(window, e);
        };
        window.Show();
    }
}
