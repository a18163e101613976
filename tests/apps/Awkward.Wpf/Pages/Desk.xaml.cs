using System.Windows.Controls.Primitives;
using System.Windows.Input;
using System.Windows.Media.Animation;
using Microsoft.Win32;

namespace Awkward.Pages;

public sealed partial class Desk : UserControl
{
    private readonly Pad _pad = new();

    public Desk() => InitializeComponent();

    private Model Model => (Model)DataContext;

    public Desk WithAgent(string page)
    {
        gauge.DataContext = new Gauge(page, gauge, text => Model.Status = text);
        return this;
    }

    private void Press(object sender, MouseButtonEventArgs e)
    {
        _pad.Press(e.GetPosition(this).X, e.GetPosition(this).Y);
        card.CaptureMouse();
        gripper.Text = "down";
    }

    private void Release(object sender, MouseButtonEventArgs e)
    {
        var at = e.GetPosition(this);
        if (_pad.IsDown)
        {
            Model.Status = _pad.Release(
                at.X, at.Y, new Rect(column.RenderSize).Contains(e.GetPosition(column)), Keyboard.Modifiers.ToString());
        }
        card.ReleaseMouseCapture();
    }

    private void Lose(object sender, MouseEventArgs e)
    {
        if (_pad.IsDown)
            Model.Status = _pad.Cancel();
        gripper.Text = "up";
    }

    private void Slide(object sender, DragDeltaEventArgs e) =>
        Canvas.SetLeft(knob, Canvas.GetLeft(knob) + e.HorizontalChange);

    private void Slid(object sender, DragCompletedEventArgs e) =>
        Model.Status = $"knob {Math.Round(Canvas.GetLeft(knob))}";

    private void OpenHint(object sender, MouseEventArgs e) => hint.IsOpen = true;

    private void Grow(object sender, RoutedEventArgs e) => panel.BeginAnimation(
        HeightProperty, new DoubleAnimation(panel.Height < 60 ? 100 : 20, TimeSpan.FromSeconds(1)));

    private void NoteKey(object sender, KeyEventArgs e)
    {
        if (e.Key is Key.F5 or Key.F6)
            Model.Status = $"{e.Key} up, {Keyboard.Modifiers}";
    }

    private void TakePassword(object sender, RoutedEventArgs e) => Model.Password = password.Password;

    private void Open(object sender, RoutedEventArgs e) => Pick(new OpenFileDialog { Title = "Pick" });

    private void SaveAs(object sender, RoutedEventArgs e) =>
        Pick(new SaveFileDialog { Title = "Keep", DefaultExt = "txt" });

    private void Pick(FileDialog dialog) =>
        Model.Status = Pad.OfPath(dialog.ShowDialog() == true ? dialog.FileName : null);

    private void ChooseFolder(object sender, RoutedEventArgs e)
    {
#if NET8_0_OR_GREATER
        var dialog = new OpenFolderDialog { Title = "Where" };
        Model.Status = Pad.OfPath(dialog.ShowDialog() == true ? dialog.FolderName : null);
#else
        Model.Status = "no folder dialog";
#endif
    }

    private void OpenControls(object sender, RoutedEventArgs e)
    {
        var note = new TextBox { Name = "note" };
        var (apply, shut) =
            (new Button { Name = "apply", Content = "Apply" }, new Button { Name = "shut", Content = "Close" });
        var window = new Window
        {
            Title = "Controls",
            Left = 850,
            Top = 0,
            Width = 240,
            Height = 120,
            Content = new StackPanel { Children = { note, apply, shut } },
        };
        apply.Click += (_, _) => Model.Status = $"Applied {note.Text}".Trim();
        shut.Click += (_, _) => window.Close();
        window.Show();
    }

    private void Ask(object sender, RoutedEventArgs e)
    {
        var ok = new Button { Name = "ok", Content = "OK" };
        var dialog = new Window
        {
            Title = "Question",
            Width = 200,
            Height = 100,
            Content = ok,
            Owner = Window.GetWindow(this),
        };
        ok.Click += (_, _) => dialog.Close();
        dialog.ShowDialog();
    }

    private void StartAgain(object sender, RoutedEventArgs e) => Model.Status = Gauge.StartAgain();

    private void StopAgent(object sender, RoutedEventArgs e) => (gauge.DataContext as Gauge)?.Stop();
}
