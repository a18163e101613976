using System.Windows.Input;
using System.Windows.Media;
using System.Windows.Threading;

namespace Awkward.Pages;

public sealed partial class Traps : UserControl
{
    public Traps()
    {
        InitializeComponent();
        disables.MouseEnter += (_, _) => disables.IsEnabled = false;
        flees.MouseEnter += (_, _) => pair.Margin = new(70, 0, 0, 0);
        eater.PreviewMouseDown += (_, e) => e.Handled = true;
        var forgetful = new Forgetful { Agreed = true };
        refusing.Command = forgetful;
        refusing.Click += (_, _) => forgetful.Agreed = false;
        card.MouseMove += (_, e) =>
        {
            if (e.LeftButton == MouseButtonState.Pressed)
                Say($"drag ended with {DragDrop.DoDragDrop(card, "card", DragDropEffects.Move)}");
        };
    }

    private void Say(string status) => ((Model)DataContext!).Status = status;

    private void OnPress(object? sender, MouseButtonEventArgs e)
    {
        Say($"{((FrameworkElement)sender!).Name} got {((FrameworkElement)e.OriginalSource).Name}");
        e.Handled = true;
    }

    private void OnDecorate(object? sender, RoutedEventArgs e)
    {
        HostedWindow.Decorate(Window.GetWindow(this));
        Say("decorated");
    }

    private void OnPaint(object? sender, RoutedEventArgs e) => swatch.Background = Brushes.Purple;

    private void OnShift(object? sender, RoutedEventArgs e) => Canvas.SetLeft(swatch, 100);

    private void OnStall(object? sender, RoutedEventArgs e) => Thread.Sleep(700);

    private void OnTick(object? sender, RoutedEventArgs e)
    {
        var count = 0;
        var timer = new DispatcherTimer { Interval = TimeSpan.FromMilliseconds(30) };
        timer.Tick += (_, _) =>
        {
            number.Text = $"{++count}";
            feed.Children.Add(new TextBlock { Text = $"line {count}" });
            if (feed.Children.Count > 3)
                feed.Children.RemoveAt(0);
            timer.IsEnabled = IsLoaded;
        };
        timer.Start();
    }
}
