using Avalonia.Controls;
using Avalonia.Input;
using Avalonia.Interactivity;
using Avalonia.Platform.Storage;

namespace Awkward.Pages;

public sealed partial class Desk : UserControl
{
    private readonly Pad _pad = new();

    public Desk() => InitializeComponent();

    private Model Model => (Model)DataContext!;

    private Window Window => (Window)TopLevel.GetTopLevel(this)!;

    public Desk WithAgent(string page)
    {
        gauge.DataContext = new Gauge(page, gauge, text => Model.Status = text);
        return this;
    }

    private void Press(object? sender, PointerPressedEventArgs e)
    {
        _pad.Press(e.GetPosition(this).X, e.GetPosition(this).Y);
        e.Pointer.Capture(card);
        gripper.Text = "down";
    }

    private void Release(object? sender, PointerReleasedEventArgs e)
    {
        var at = e.GetPosition(this);
        if (_pad.IsDown)
            Model.Status = _pad.Release(at.X, at.Y, column.Bounds.Contains(at), e.KeyModifiers.ToString());
        gripper.Text = "up";
    }

    private void Lose(object? sender, PointerCaptureLostEventArgs e)
    {
        if (_pad.IsDown)
            Model.Status = _pad.Cancel();
        gripper.Text = "up";
    }

    private void Slide(object? sender, VectorEventArgs e) => Canvas.SetLeft(knob, Canvas.GetLeft(knob) + e.Vector.X);

    private void Slid(object? sender, VectorEventArgs e) => Model.Status = $"knob {Math.Round(Canvas.GetLeft(knob))}";

    private void OpenHint(object? sender, PointerEventArgs e) => hint.IsOpen = true;

    private void Grow(object? sender, RoutedEventArgs e) => panel.Height = panel.Height < 60 ? 100 : 20;

    private void NoteKey(object? sender, KeyEventArgs e)
    {
        if (e.Key is Key.F5 or Key.F6)
            Model.Status = $"{e.Key} up, {e.KeyModifiers}";
    }

    private async void Open(object? sender, RoutedEventArgs e) =>
        Model.Status = Pad.OfPath(
            await Window.StorageProvider.OpenFilePickerAsync(new() { Title = "Pick" }) is [var file]
                ? file.TryGetLocalPath()
                : null);

    private async void SaveAs(object? sender, RoutedEventArgs e) =>
        Model.Status =
            Pad.OfPath((await Window.StorageProvider.SaveFilePickerAsync(new() { Title = "Keep" }))?.TryGetLocalPath());

    private async void ChooseFolder(object? sender, RoutedEventArgs e) =>
        Model.Status = Pad.OfPath(
            await Window.StorageProvider.OpenFolderPickerAsync(new() { Title = "Where" }) is [var chosen]
                ? chosen.TryGetLocalPath()
                : null);

    private void OpenControls(object? sender, RoutedEventArgs e)
    {
        var note = new TextBox { Name = "note" };
        var (apply, shut) =
            (new Button { Name = "apply", Content = "Apply" }, new Button { Name = "shut", Content = "Close" });
        var window = new Window
        {
            Title = "Controls",
            Position = new(850, 0),
            Width = 240,
            Height = 120,
            Content = new StackPanel { Children = { note, apply, shut } },
        };
        apply.Click += (_, _) => Model.Status = $"Applied {note.Text}".Trim();
        shut.Click += (_, _) => window.Close();
        window.Show();
    }

    private void Ask(object? sender, RoutedEventArgs e)
    {
        var ok = new Button { Name = "ok", Content = "OK" };
        var dialog = new Window { Title = "Question", Width = 200, Height = 100, Content = ok };
        ok.Click += (_, _) => dialog.Close();
        _ = dialog.ShowDialog(Window);
    }

    private void StartAgain(object? sender, RoutedEventArgs e) => Model.Status = Gauge.StartAgain();

    private void StopAgent(object? sender, RoutedEventArgs e) => (gauge.DataContext as Gauge)?.Stop();
}
