using Avalonia.Controls;
using Avalonia.Input;
using Avalonia.Interactivity;
using Avalonia.Media;
using Avalonia.Threading;

namespace Awkward.Pages;

public sealed partial class Traps : UserControl
{
    public Traps()
    {
        InitializeComponent();
        disables.PointerEntered += (_, _) => disables.IsEnabled = false;
        flees.PointerEntered += (_, _) => pair.Margin = new(70, 0, 0, 0);
        eater.AddHandler(PointerPressedEvent, (_, e) => e.Handled = true, RoutingStrategies.Tunnel);
        var forgetful = new Forgetful { Agreed = true };
        refusing.Command = forgetful;
        refusing.Click += (_, _) => forgetful.Agreed = false;
        card.PointerPressed += async (_, e) =>
            Say($"drag ended with {await Drops.Drag(e, "card", DragDropEffects.Move)}");
    }

    private void Say(string status) => ((Model)DataContext!).Status = status;

    private void OnPress(object? sender, PointerPressedEventArgs e)
    {
        Say($"{((Control)sender!).Name} got {((Control)e.Source!).Name}");
        e.Handled = true;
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
